import type { Path } from '../../../findings/path.ts';
import type { Resource } from '../../../manifest/resource.ts';
import type { Value } from '../../../yaml/value.ts';

/**
 * Brings an object's fields to the form of its new version, while `apiVersion` is still the old one.
 * Where that cannot be done faithfully, it edits nothing and gives the reason.
 */
export type Conversion = (resource: Resource) => string | undefined;

/** Writes out a default of the old version, where the new one has another or none. */
export function keepDefault(resource: Resource, path: Path, value: Value): void {
  if (!resource.has(path)) resource.set(path, value, `wrote out the default of ${resource.id.apiVersion}`);
}

/** Takes a value to its place in the new version. */
export function relocate(resource: Resource, from: Path, to: Path): void {
  if (resource.has(from)) resource.set(to, resource.get(from) ?? null, 'the field stands here in the new version');
  dropField(resource, from);
}

export function renameField(resource: Resource, path: Path, key: string): void {
  resource.rename(path, key, `renamed from ${path.at(-1)}`);
}

export function dropField(resource: Resource, path: Path): void {
  resource.delete(path, 'the new version has no such field');
}

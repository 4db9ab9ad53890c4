import type { Path } from '../../../findings/path.ts';
import type { Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';

/**
 * Brings an object's fields to the form of its new version, while `apiVersion` is still the old one.
 * Where that cannot be done faithfully, it edits nothing and gives the reason.
 */
export type Conversion = (resource: Resource) => string | undefined;

/** Go reads an empty string or list as it reads an absent one. Zero and `false` are values. */
export function isUnset(resource: Resource, path: Path): boolean {
  if (resource.typeAt(path) === 'list') return resource.items(path).length === 0;
  return !resource.has(path) || resource.string(path) === '';
}

/** Writes out a default of the old version, where the new one has another or none. */
export function keepDefault(resource: Resource, path: Path, value: Value): void {
  if (isUnset(resource, path)) resource.set(path, value, `wrote out the default of ${resource.id.apiVersion}`);
}

/** What the old versions stored to mean "no limit". */
export const MAX_INT32 = 2 ** 31 - 1;

/** Takes a value to its place in the new version, as it is spelt. The report has a finding for each of the two places. */
export function relocate(resource: Resource, from: Path, to: Path): void {
  if (resource.has(from)) resource.copy(from, to, 'the field stands here in the new version');
  dropField(resource, from);
}

export function renameField(resource: Resource, path: Path, key: string): void {
  resource.rename(path, key, `renamed from ${path.at(-1)}`);
}

/** A selector with no terms, which is not the same as none. */
export function isEmptySelector(resource: Resource, path: Path): boolean {
  const terms = [...resource.keys([...path, 'matchLabels']), ...resource.items([...path, 'matchExpressions'])];
  return resource.has(path) && terms.length === 0;
}

export function dropField(resource: Resource, path: Path): void {
  resource.delete(path, 'the new version has no such field');
}

// The flags that a warning offers. Patches run first, so a --patch names the object as the chart renders it.
import { escapeRegExp } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { commandLine } from '../../../findings/words.ts';
import { pointerTo } from '../../../patch/json-patch.ts';
import { toJson } from '../../../yaml/edit/write.ts';
import type { Fields, Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';

export function offerException({ id }: Resource): string {
  return commandLine(['--except', `${id.kind}/${id.name ?? '*'}`]);
}

/** The flag that gives a path this value, or removes it. */
export function offerPatch(resource: Resource, path: Path, value: Value | undefined): string {
  const { kind, name, namespace } = resource.original;
  const target = { kind, ...(name && { name: escapeRegExp(name) }), ...(namespace && { namespace }) };
  // A merge makes the maps on the way, but cannot name a list's item by its place.
  const patch = path.every((step) => typeof step === 'string')
    ? path.reduceRight<Value>((inner, key) => ({ [key]: inner }), value ?? null)
    : operationsFor(resource, path, value);
  return commandLine(['--patch', toJson({ target, patch })]);
}

/** The test stops the patch where a new version of the chart has another container or volume in that place. */
function operationsFor(resource: Resource, path: Path, value: Value | undefined): Fields[] {
  const namePath = [...path.slice(0, path.findLastIndex(isNamedList) + 2), 'name'];
  const name = resource.string(namePath);
  const op = typeof path.at(-1) === 'number' ? 'replace' : 'add';
  return [
    ...(name !== undefined && namePath.length > 2 ? [{ op: 'test', path: pointerTo(namePath), value: name }] : []),
    value === undefined ? { op: 'remove', path: pointerTo(path) } : { op, path: pointerTo(path), value },
  ];
}

function isNamedList(step: string | number): boolean {
  return step === 'containers' || step === 'initContainers' || step === 'volumes';
}

// The --patch that a warning offers. Patches run first, so it names the object as the chart renders it.
import { escapeRegExp, merge } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { commandLine } from '../../../findings/words.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { Resource } from '../../../manifest/resource.ts';
import { toJson } from '../../../yaml/edit/write.ts';
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';

const NAMED_LISTS = /^(?:containers|initContainers|volumes)$/;

/** The flag that gives a path this value, or removes it. */
export function offerPatch(resource: Resource, path: Path, value: Value | undefined): string {
  const { apiVersion, kind, name, namespace } = resource.original;
  // A merge finds a container by its name, so it outlives a new version of the chart. It replaces a custom kind's lists.
  const canMerge = path.every(
    (step, depth) => typeof step === 'string' || (isBuiltIn(resource.id) && NAMED_LISTS.test(String(path[depth - 1]))),
  );
  const where: Fields = namespace === undefined ? {} : { namespace };
  const patch: Fields =
    canMerge && name !== undefined
      ? { apiVersion, kind, metadata: { name, ...where } }
      : { target: { kind, ...(name === undefined ? {} : { name: escapeRegExp(name) }), ...where } };
  if (patch.target) patch.patch = [operationFor(path, value)];
  else merge(patch, fragmentFor(resource, path, value));
  return commandLine(['--patch', toJson(patch)]);
}

function operationFor(path: Path, value: Value | undefined): Fields {
  const pointer = path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
  if (value === undefined) return { op: 'remove', path: pointer };
  return { op: typeof path.at(-1) === 'number' ? 'replace' : 'add', path: pointer, value };
}

function fragmentFor(resource: Resource, path: Path, value: Value | undefined): Value {
  const old = isFields(value) ? resource.keys(path) : [];
  const leaf = isFields(value) ? { ...Object.fromEntries(old.map((key) => [key, null])), ...value } : (value ?? null);
  return path.reduceRight<Value>((inner, step, depth) => {
    if (typeof step === 'string') return { [step]: inner };
    return [{ name: resource.string([...path.slice(0, depth + 1), 'name']) ?? '', ...(inner as Fields) }];
  }, leaf);
}

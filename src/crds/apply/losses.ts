// What stored objects would lose if an older CRD replaced the live one. The server's dry run does not object to it.
import { get } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';
import type { CrdObject } from './crd-object.ts';

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';

/** Served versions and schema properties that `wanted` lacks, as `version v1` and `v1: spec.size`. */
export function lossesBetween(live: CrdObject, wanted: Fields, leftovers: readonly Path[]): string[] {
  const versions = [get(wanted, ['spec', 'versions']) as Value].flat().filter(isFields);
  // A CRD from the time of v1beta1 may still store every field, whatever its schema says.
  const startsPruning = leftovers.some((path) => path[1] === 'preserveUnknownFields');
  return live.spec.versions
    .filter(({ served }) => served)
    .flatMap(({ name, schema }) => {
      const successor = versions.find((version) => version.name === name && version.served);
      if (!successor) return [`version ${name}`];
      const next = get(successor, ['schema', 'openAPIV3Schema']) as Value | undefined;
      const named = lostProperties(schema?.openAPIV3Schema, next, '').map((path) => `${name}: ${path.slice(1)}`);
      return startsPruning && get(next, PRESERVE) !== true ? [...named, `${name}: fields that no schema names`] : named;
    });
}

function lostProperties(old: Value | undefined, next: Value | undefined, path: string): string[] {
  if (!isFields(old) || !isFields(next)) return [];
  const successors = isFields(next.properties) ? next.properties : {};
  const keepsAny = next[PRESERVE] === true || Boolean(next.additionalProperties);
  const own = Object.entries(isFields(old.properties) ? old.properties : {}).flatMap(([key, property]) => {
    if (Object.hasOwn(successors, key)) return lostProperties(property, successors[key], `${path}.${key}`);
    // The server keeps these three whatever the schema says.
    return keepsAny || (path === '' && ['apiVersion', 'kind', 'metadata'].includes(key)) ? [] : [`${path}.${key}`];
  });
  return [
    ...own,
    ...lostProperties(old.items, next.items, `${path}[]`),
    ...lostProperties(old.additionalProperties, next.additionalProperties, `${path}.*`),
  ];
}

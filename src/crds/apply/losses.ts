// What stored objects would lose if an older CRD replaced the live one. The server's dry run does not object to it.
import { isFields, type Value } from '../../yaml/value.ts';
import type { CrdObject } from './crd-object.ts';

/** Served versions and schema properties that `next` lacks, as `v1` and `v1: spec.size`. */
export function lossesBetween(live: CrdObject, next: CrdObject): string[] {
  return live.spec.versions
    .filter(({ served }) => served)
    .flatMap(({ name, schema }) => {
      const successor = next.spec.versions.find((version) => version.name === name && version.served);
      if (!successor) return [`version ${name}`];
      return lostProperties(schema?.openAPIV3Schema, successor.schema?.openAPIV3Schema, '').map(
        (path) => `${name}: ${path.slice(1)}`,
      );
    });
}

function lostProperties(old: Value | undefined, next: Value | undefined, path: string): string[] {
  if (!isFields(old) || !isFields(next)) return [];
  const successors = isFields(next.properties) ? next.properties : {};
  const keepsAny = next['x-kubernetes-preserve-unknown-fields'] === true || Boolean(next.additionalProperties);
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

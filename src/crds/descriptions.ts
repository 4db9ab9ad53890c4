import { EACH, type Path } from '../findings/path.ts';
import type { KubeObject } from '../manifest/object.ts';

const ROOT_SCHEMAS = [
  ['spec', 'versions', EACH, 'schema', 'openAPIV3Schema'],
  ['spec', 'validation', 'openAPIV3Schema'],
];

/** Takes the descriptions out of a CRD's schemas. A property, or a key in a default, of that name stays. */
export function dropDescriptions(crd: KubeObject): void {
  const visit = (schema: Path): void => {
    if (crd.typeAt(schema) === 'list') return crd.items(schema).forEach(visit);
    if (crd.typeAt(schema) !== 'map') return;
    crd.delete([...schema, 'description']);
    for (const name of crd.keys([...schema, 'properties'])) visit([...schema, 'properties', name]);
    for (const key of ['items', 'additionalProperties', 'allOf', 'anyOf', 'oneOf', 'not']) visit([...schema, key]);
  };
  ROOT_SCHEMAS.flatMap((pattern) => crd.find(pattern)).forEach(visit);
}

// The server writes an object from its Go type, which leaves out most empty fields. Argo CD does the same to a manifest
// before it compares, but only for the types that it has. It lacks those of CRDs and APIServices.
import type { Path } from '../../../findings/path.ts';
import { CRD } from '../../../kubernetes/crd.ts';
import { builtInSchema, type Schema } from '../../../kubernetes/schemas/index.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import { nodeAt, type Node } from '../../../yaml/tree.ts';
import { isNull, valueOf } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import { skipsPlainSchema } from '../../shared/plain-schema.ts';
import { typedMapsIn } from '../../shared/schema-walk.ts';

const TYPES_THAT_ARGOCD_LACKS = [CRD, 'APIService.apiregistration.k8s.io'];

/** Pointers and required fields, which keep a zero. */
const KEEPS_ZERO =
  /^(?:served|storage|(?:min|max)(?:imum|Length|Items|Properties)|multipleOf|optionalOldSelf|x-kubernetes-preserve-unknown-fields|(?:version|group)Priority(?:Minimum)?)$/;

export function omittedByServer(resource: Resource): Path[] {
  if (!TYPES_THAT_ARGOCD_LACKS.includes(resource.groupKind))
    return isBuiltIn(resource.id) ? [] : emptyMetadata(resource);
  const root = builtInSchema(resource.id.apiVersion, resource.id.kind);
  if (!root) return [];
  const skipsSchema = skipsPlainSchema(resource);
  // Argo CD does not compare a status.
  return typedMapsIn(resource, root, (path) => path[0] === 'status' || skipsSchema(path)).flatMap(
    ({ map, schema, path }) =>
      [...map.fields].flatMap(([key, { value }]) => {
        const field = schema.properties?.get(key);
        return field && key !== 'creationTimestamp' && isOmitted(value, key, field) ? [[...path, key]] : [];
      }),
  );
}

function isOmitted(node: Node, key: string, field: Schema): boolean {
  if (isNull(node)) return true;
  // A struct is written though it is empty, and a field with no type holds any JSON.
  if (field.properties || field.name || KEEPS_ZERO.test(key)) return false;
  return isZero(node);
}

function isZero(node: Node): boolean {
  if (node.type === 'scalar') return !valueOf(node);
  return (node.type === 'map' ? node.fields.size : node.items.length) === 0;
}

/** A custom resource's metadata has a Go type too. Argo CD puts its own annotation in `annotations`. */
function emptyMetadata(resource: Resource): Path[] {
  return ['labels', 'finalizers', 'ownerReferences', 'generateName']
    .map((key) => ['metadata', key])
    .filter((path) => {
      const node = nodeAt(resource.document.root, [...resource.base, ...path]);
      return node !== undefined && isZero(node);
    });
}

// Where an object's schema comes from: a CRD in the input, then the cluster, then the bundled table.
import { memoize } from 'lodash-es';
import { definedKind } from '../../kubernetes/crd.ts';
import { groupKindOf, type TypeMeta } from '../../kubernetes/group-kind.ts';
import { builtInSchema } from '../../kubernetes/schemas/index.ts';
import {
  definitionNameOf,
  resolverOver,
  Schema,
  type OpenApiDocument,
  type OpenApiSchema,
} from '../../kubernetes/schemas/schema.ts';
import { isBuiltIn } from '../../kubernetes/scopes.ts';
import type { Reader } from '../../manifest/reader.ts';
import { nodeAt, type Node } from '../../yaml/tree.ts';
import { valueOf } from '../../yaml/value.ts';

export interface SchemaSource {
  readonly schema: Schema;
  readonly from: 'input' | 'cluster' | 'table';
  /** Whether the server prunes and validates it by a CRD, and does not decode it into a Go type. */
  readonly isCustom: boolean;
}

/** Undefined for an object whose schema is not known. */
export function schemaFinder(
  crds: readonly Reader[],
  openApi: ReadonlyMap<string, unknown> | undefined,
): (type: TypeMeta) => SchemaSource | undefined {
  const crdOf = new Map(crds.toReversed().map((crd) => [definedKind(crd), crd]));
  const find = (type: TypeMeta): SchemaSource | undefined => {
    const crd = crdOf.get(groupKindOf(type));
    if (crd) return fromCrd(crd, type);
    // A cluster that serves the kind may be newer than the table. One that was not asked about it may serve it.
    if (openApi?.has(type.apiVersion) === false) return undefined;
    return fromCluster(openApi?.get(type.apiVersion) ?? {}, type) ?? fromTable(type);
  };
  return memoize(find, ({ apiVersion, kind }) => `${apiVersion}/${kind}`);
}

function fromCrd(crd: Reader, { apiVersion }: TypeMeta): SchemaSource | undefined {
  if (crd.typeAt(['spec', 'versions']) !== 'list' || crd.get(['spec', 'preserveUnknownFields']) === true) return;
  const name = apiVersion.slice(apiVersion.indexOf('/') + 1);
  const version = crd.items(['spec', 'versions']).find((item) => crd.string([...item, 'name']) === name);
  const root = version && nodeAt(crd.document.root, [...crd.base, ...version, 'schema', 'openAPIV3Schema']);
  if (root?.type !== 'map') return undefined;
  return {
    schema: new Schema({ properties: {}, ...(onDemand(root) as OpenApiSchema) }),
    from: 'input',
    isCustom: true,
  };
}

/** The data of a node, each field read when it is asked for. An object uses little of a large CRD. */
function onDemand(node: Node): unknown {
  if (node.type !== 'map') return valueOf(node);
  const fields = {};
  for (const [key, { value }] of node.fields)
    Object.defineProperty(fields, key, { enumerable: true, get: () => onDemand(value) });
  return fields;
}

function fromCluster(document: OpenApiDocument, type: TypeMeta): SchemaSource | undefined {
  const definitions = new Map(Object.entries(document.components?.schemas ?? {}));
  const name = definitionNameOf(document, type);
  const schema = name === undefined ? undefined : resolverOver((each) => definitions.get(each))(name);
  if (!schema) return undefined;
  // An aggregated API has Go types as well. A CRD's schema refers to none but that of metadata.
  const hasGoTypes = [...(schema.properties ?? [])].some(([key, field]) => key !== 'metadata' && field.name);
  return { schema, from: 'cluster', isCustom: !hasGoTypes && !isBuiltIn(type) };
}

function fromTable({ apiVersion, kind }: TypeMeta): SchemaSource | undefined {
  const schema = builtInSchema(apiVersion, kind);
  return schema && { schema, from: 'table', isCustom: false };
}

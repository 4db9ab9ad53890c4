// One reading of OpenAPI v3 for all three sources of a schema: a CRD, a cluster, and the bundled table.
import type { TypeMeta } from '../group-kind.ts';

const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'] as const;
export type SchemaType = (typeof TYPES)[number];

/** A schema as OpenAPI writes it. In the bundled table, a string is short for a lone `type` or a lone `$ref`. */
export interface OpenApiSchema {
  readonly $ref?: string;
  readonly allOf?: readonly OpenApiSchema[];
  readonly type?: string;
  readonly default?: unknown;
  readonly nullable?: boolean;
  readonly enum?: readonly unknown[];
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, OpenApiSchema | string>>;
  readonly items?: OpenApiSchema | string;
  readonly additionalProperties?: OpenApiSchema | string | boolean;
  readonly 'x-kubernetes-patch-strategy'?: string;
  readonly 'x-kubernetes-patch-merge-key'?: string;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-group-version-kind'?: readonly { group: string; version: string; kind: string }[];
}

/** Finds the definition that a reference names. */
export type Resolver = (name: string) => Schema | undefined;

/** What may stand at one place in an object. What lies below is read when it is first asked for. */
export class Schema {
  /** Undefined where several types will do, as for a quantity, or any. */
  readonly type: SchemaType | undefined;
  /** The Go type of a built-in kind's field, without its package: `Container`, `Quantity`. */
  readonly name: string | undefined;
  /** `merge`, `retainKeys`, `merge,retainKeys` or `replace`. Without one, a strategic merge replaces a list. */
  readonly patchStrategy: string | undefined;
  readonly patchMergeKey: string | undefined;
  /** The fields that tell a list's items apart under server-side apply. */
  readonly listMapKeys: readonly string[] | undefined;
  /** Whether this is a list in which no item may occur twice. */
  readonly isSet: boolean;
  readonly default: unknown;
  /** The value, where an enum lists only one. */
  readonly onlyValue: unknown;
  readonly nullable: boolean;
  readonly isIntOrString: boolean;
  readonly preservesUnknownFields: boolean;
  /** Whether `apiVersion`, `kind` and `metadata` may stand here though `properties` lacks them. */
  readonly isEmbeddedResource: boolean;
  private readonly target: Schema | undefined;
  private cachedProperties: ReadonlyMap<string, Schema> | undefined;
  private cachedItems: Schema | undefined;
  private cachedValues: Schema | undefined;

  constructor(
    private readonly source: OpenApiSchema,
    private readonly resolve: Resolver = () => undefined,
    name?: string,
  ) {
    const reference = referenceOf(source);
    const target = (this.target = reference === undefined ? undefined : resolve(reference));
    this.name = name?.slice(name.lastIndexOf('.') + 1) ?? target?.name;
    this.isIntOrString = source['x-kubernetes-int-or-string'] === true || this.name === 'IntOrString';
    this.type = this.isIntOrString ? undefined : (typeNamed(source.type) ?? target?.type);
    this.patchStrategy = source['x-kubernetes-patch-strategy'];
    this.patchMergeKey = source['x-kubernetes-patch-merge-key'];
    const [listType, keys] = [source['x-kubernetes-list-type'], source['x-kubernetes-list-map-keys']];
    // Before Kubernetes 1.30 most lists have no type, and server-side apply goes by their patch strategy.
    const isMerged = listType === undefined && /^merge\b/.test(this.patchStrategy ?? '');
    const mergeKeys = isMerged && this.patchMergeKey ? [this.patchMergeKey] : undefined;
    this.listMapKeys = Array.isArray(keys) && keys.length > 0 ? keys : mergeKeys;
    this.isSet = listType === 'set' || (isMerged && !this.listMapKeys);
    this.default = source.default;
    this.onlyValue = Array.isArray(source.enum) && source.enum.length === 1 ? source.enum[0] : undefined;
    this.nullable = source.nullable === true;
    this.preservesUnknownFields = source['x-kubernetes-preserve-unknown-fields'] === true;
    this.isEmbeddedResource = source['x-kubernetes-embedded-resource'] === true;
  }

  /** The declared fields of an object. */
  get properties(): ReadonlyMap<string, Schema> | undefined {
    if (this.cachedProperties) return this.cachedProperties;
    const { properties } = this.source;
    if (!properties) return this.target?.properties;
    return (this.cachedProperties = new Map(Object.entries(properties).map(([key, of]) => [key, this.below(of)])));
  }

  get items(): Schema | undefined {
    const { items } = this.source;
    return items ? (this.cachedItems ??= this.below(items)) : this.target?.items;
  }

  /** The values of an object whose keys are free, such as `labels`. */
  get additionalProperties(): Schema | undefined {
    const values = this.source.additionalProperties;
    if (!values) return this.target?.additionalProperties;
    return (this.cachedValues ??= this.below(values === true ? { nullable: true } : values));
  }

  /** The bundled table does not say. */
  requires(key: string): boolean {
    return Array.isArray(this.source.required) && this.source.required.includes(key);
  }

  /** The schema of a key or of an item. */
  child(step: string | number): Schema | undefined {
    return typeof step === 'number' ? this.items : (this.properties?.get(step) ?? this.additionalProperties);
  }

  /** A CRD is a chart's data, so it can hold null here. */
  private below(source: OpenApiSchema | string | null): Schema {
    if (typeof source !== 'string') return new Schema(source ?? {}, this.resolve);
    return this.resolve(source) ?? new Schema({ type: source });
  }
}

function typeNamed(name: string | undefined): SchemaType | undefined {
  return TYPES.find((type) => type === name);
}

/** Kubernetes wraps a reference in `allOf` when it has more to say of the field. */
export function referenceOf({ $ref, allOf }: OpenApiSchema): string | undefined {
  const reference = $ref ?? allOf?.[0]?.$ref;
  return typeof reference === 'string' ? reference.slice(reference.lastIndexOf('/') + 1) : undefined;
}

/** Reads each definition once, so that a type which holds itself is one Schema. */
export function resolverOver(definitionOf: (name: string) => OpenApiSchema | undefined): Resolver {
  const known = new Map<string, Schema | undefined>();
  const resolve: Resolver = (name) => {
    if (known.has(name)) return known.get(name);
    known.set(name, undefined);
    const source = definitionOf(name);
    known.set(name, source && new Schema(source, resolve, name));
    return known.get(name);
  };
  return resolve;
}

/** The kinds that a definition is the whole of. */
export function typesOf(definition: OpenApiSchema): TypeMeta[] {
  return (definition['x-kubernetes-group-version-kind'] ?? []).map(({ group, version, kind }) => ({
    apiVersion: group ? `${group}/${version}` : version,
    kind,
  }));
}

/** What an API server answers at /openapi/v3/apis/GROUP/VERSION. */
export interface OpenApiDocument {
  readonly components?: { readonly schemas?: Readonly<Record<string, OpenApiSchema>> };
}

export function definitionNameOf(document: OpenApiDocument, { apiVersion, kind }: TypeMeta): string | undefined {
  const isWanted = (type: TypeMeta): boolean => type.apiVersion === apiVersion && type.kind === kind;
  return Object.entries(document.components?.schemas ?? {}).find(([, each]) => typesOf(each).some(isWanted))?.[0];
}

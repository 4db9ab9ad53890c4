// Writes src/kubernetes/schemas/table.ts from the OpenAPI of a real API server with every API switched on.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isUndefined, mapValues, omitBy } from 'lodash-es';
import { format, resolveConfig } from 'prettier';
import { referenceOf, typesOf, type OpenApiDocument, type OpenApiSchema } from '../src/kubernetes/schemas/schema.ts';
import { ApiServer } from './support/api-server.ts';
import { isolatedEnv, ROOT } from './support/paths.ts';
import { tool } from './support/tools.ts';

type Definitions = Record<string, OpenApiSchema>;

/** `core.v1.Pod` from `io.k8s.api.core.v1.Pod`. */
function shortName(name: string): string {
  return name.split('.').slice(-3).join('.');
}

/** Keeps the facts that Schema reads, and tells `use` of each definition that they refer to. */
function factsOf(schema: OpenApiSchema, use: (name: string) => void): OpenApiSchema {
  const below = (child: OpenApiSchema | string): OpenApiSchema | string => {
    const facts = factsOf(child as OpenApiSchema, use);
    return (Object.keys(facts).length === 1 ? (facts.$ref ?? facts.type) : undefined) ?? facts;
  };
  const { properties, items, additionalProperties: values } = schema;
  const reference = referenceOf(schema);
  if (reference) use(reference);
  const listType = schema['x-kubernetes-list-type'];
  const isTypeImplied = listType === 'map' || (listType === 'atomic' && !schema['x-kubernetes-patch-strategy']);
  const facts: OpenApiSchema = {
    $ref: reference && shortName(reference),
    type: schema.type,
    // Go's zero values say nothing. A default such as a port's protocol completes the key of a list's item.
    default: typeof schema.default === 'string' && schema.default !== '' ? schema.default : undefined,
    properties: properties && mapValues(properties, below),
    items: items && below(items),
    additionalProperties: typeof values === 'object' ? below(values) : values,
    'x-kubernetes-patch-strategy': schema['x-kubernetes-patch-strategy'],
    'x-kubernetes-patch-merge-key': schema['x-kubernetes-patch-merge-key'],
    'x-kubernetes-list-map-keys': schema['x-kubernetes-list-map-keys'],
    'x-kubernetes-list-type': isTypeImplied ? undefined : listType,
  };
  return omitBy(facts, isUndefined);
}

function tableOf(definitions: Definitions): { kinds: [string, string][]; rows: [string, string][] } {
  // Lists, options and watch events have no metadata of an object, and no chart holds one that is applied.
  const roots = Object.entries(definitions).filter(([, { properties }]) =>
    referenceOf((properties?.metadata ?? {}) as OpenApiSchema)?.endsWith('.ObjectMeta'),
  );
  const kinds = roots.flatMap(([name, definition]) =>
    typesOf(definition).map(({ apiVersion, kind }): [string, string] => [`${apiVersion}/${kind}`, shortName(name)]),
  );
  const used = new Set(roots.map(([name]) => name));
  const rows = new Map<string, string>();
  // The set grows as it is walked.
  for (const name of used) {
    if (rows.has(shortName(name))) throw new Error(`Two definitions are called ${shortName(name)}`);
    rows.set(shortName(name), JSON.stringify(factsOf(definitions[name] ?? {}, (other) => used.add(other))));
  }
  return { kinds: kinds.sort(), rows: [...rows].sort() };
}

const server = await ApiServer.start(['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true']);
try {
  const get = (path: string): unknown => {
    const options = { env: isolatedEnv(server.folder), maxBuffer: 2 ** 26 };
    return JSON.parse(execFileSync(tool('kubectl'), ['get', '--raw', path], options).toString());
  };
  const { paths } = get('/openapi/v3') as { paths: Record<string, unknown> };
  const { major, minor } = get('/version') as { major: string; minor: string };
  const definitions: Definitions = {};
  for (const path of Object.keys(paths).filter((each) => /^(?:api|apis\/[^/]+)\/v\w+$/.test(each)))
    Object.assign(definitions, (get(`/openapi/v3/${path}`) as OpenApiDocument).components?.schemas);
  const { kinds, rows } = tableOf(definitions);
  const file = join(ROOT, 'src/kubernetes/schemas/table.ts');
  const text = `// Written by "npm run generate:fields" from the OpenAPI of a real API server.

    export const KUBERNETES_VERSION = '${major}.${minor}';

    /** The definition of each apiVersion and kind. */
    export const KINDS: Readonly<Record<string, string>> = ${JSON.stringify(Object.fromEntries(kinds))};

    /** Each is JSON, so that a run parses only those that it needs. */
    // prettier-ignore
    export const DEFINITIONS: Readonly<Record<string, string>> = {\n${rows.map(([name, row]) => `  '${name}': '${row}',\n`).join('')}};`;
  writeFileSync(file, await format(text, { ...(await resolveConfig(file)), filepath: file }));
} finally {
  await server.stop();
}

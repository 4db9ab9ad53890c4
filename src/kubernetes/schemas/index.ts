import { resolverOver, type OpenApiSchema, type Schema } from './schema.ts';
import { DEFINITIONS, KINDS } from './table.ts';

export type { Schema } from './schema.ts';

/** A type of the bundled table, such as `core.v1.PodSpec`. Its row is parsed on first use. */
export const builtInDefinition: (name: string) => Schema | undefined = resolverOver((name) => {
  const row = Object.hasOwn(DEFINITIONS, name) ? DEFINITIONS[name] : undefined;
  return row === undefined ? undefined : (JSON.parse(row) as OpenApiSchema);
});

/** Undefined for a custom resource, and for an API version that Kubernetes has removed. */
export function builtInSchema(apiVersion: string, kind: string): Schema | undefined {
  const name = KINDS[`${apiVersion}/${kind}`];
  return name === undefined ? undefined : builtInDefinition(name);
}

import { toJsonSchema } from '@valibot/to-json-schema';
import { CONFIG_SCHEMA } from '../../src/config/schema.ts';

/** The JSON Schema of a config file, for editors. */
export function configSchema(): object {
  const { properties, ...rest } = toJsonSchema(CONFIG_SCHEMA, {
    typeMode: 'input',
    ignoreActions: ['check'],
    // The schema's one custom type is a map with any keys.
    overrideSchema: ({ valibotSchema }) => (valibotSchema.type === 'custom' ? { type: 'object' } : undefined),
  });
  return { title: 'helm-fixup config file', ...rest, properties: { $schema: { type: 'string' }, ...properties } };
}

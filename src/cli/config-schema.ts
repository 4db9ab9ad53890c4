import { OPTION_ROWS, type OptionRow } from './option-table.ts';

/** The JSON Schema of a config file, for editors. */
export function configSchema(): object {
  const keys = OPTION_ROWS.filter(([, row]) => !row.flagOnly);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'helm-fixup config file',
    type: 'object',
    additionalProperties: false,
    properties: {
      $schema: { type: 'string' },
      ...Object.fromEntries(keys.map(([name, row]) => [name, { description: row.help, ...typeOf(row) }])),
    },
  };
}

function typeOf({ value, choices, many }: OptionRow): object {
  if (!value) return { type: 'boolean' };
  const one = { type: 'string', ...(choices && { enum: choices }) };
  return many ? { anyOf: [{ type: 'array', items: one }, one] } : one;
}

import { stringify } from 'yaml';
import type { Value } from './value.ts';

/** YAML for a person to compare line by line, so a text of several lines stays several lines. No program reads it. */
export function displayYaml(value: Value): string {
  return stringify(value, { lineWidth: 0, aliasDuplicateObjects: false, blockQuote: 'literal' });
}

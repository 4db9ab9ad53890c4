// The forms that an option's value may take.
import * as v from 'valibot';
import { isFields, type Fields } from '../yaml/value.ts';
import { EMBEDDED } from './embedded.ts';

// Terraform passes an argument that it does not know yet as an empty one.
export const TEXT = v.pipe(v.string(), v.nonEmpty('is empty'));
// The glob library would read "!" as "all but", and strip or drop nearly everything.
export const GLOB = v.pipe(
  TEXT,
  v.check((text) => !/(?:^|\/)!/.test(text), 'takes no "!"'),
);
export const MAP = v.custom<Fields>(isFields);
export const SWITCH = { schema: v.boolean() } as const;

export type OptionSchema<Output> = v.GenericSchema<unknown, Output>;

export function choice<const Choice extends string>(
  choices: readonly Choice[],
): { schema: OptionSchema<Choice>; choices: readonly Choice[] } {
  return { schema: v.picklist(choices), choices };
}

/** A list; one item alone, or nothing at all, is taken for one too. */
export function listOf<Item>(item: OptionSchema<Item>): { schema: OptionSchema<Item[]>; many: true } {
  const asList = v.transform((given: Item | Item[] | null): Item[] =>
    Array.isArray(given) ? given : given === null ? [] : [given],
  );
  return { schema: v.pipe(v.union([v.array(item), item, v.null()]), asList), many: true };
}

/** A map as a list, with one item for each key. A null stands for `KEY-`. */
function mapOf<Entry, Item>(
  entry: OptionSchema<Entry>,
  itemOf: (key: string, entry: Entry) => Item,
): OptionSchema<(Item | string)[]> {
  return v.pipe(
    v.custom<unknown>(isFields),
    v.record(v.string(), v.nullable(entry)),
    v.transform((given) =>
      Object.entries(given).map(([key, value]) => (value === null ? `${key}-` : itemOf(key, value))),
    ),
  );
}

/** A list of `KEY=VALUE`, which a config file may write as a map. */
export function pairs(): { schema: OptionSchema<string[]>; many: true; isMap: true } {
  const map = mapOf(v.string(), (key, value) => `${key}=${value}`);
  return { schema: v.union([listOf(TEXT).schema, map]), many: true, isMap: true };
}

/** An --image as only a config file can give it. */
export type ImageEntry = { name: string; to?: string; optional?: boolean };

export function images(): { schema: OptionSchema<(string | ImageEntry)[]>; many: true; isMap: true } {
  const rest = { to: v.optional(TEXT), optional: v.optional(v.boolean()) };
  const list = v.array(v.union([TEXT, v.strictObject({ name: TEXT, ...rest })]));
  const map = mapOf(v.union([v.string(), v.strictObject(rest)]), (name, entry) =>
    typeof entry === 'string' ? `${name}=${entry}` : { name, ...entry },
  );
  return { schema: v.union([list, listOf(TEXT).schema, map]), many: true, isMap: true };
}

/** A path, or a path with the files that it leads to. */
export const PATHS = listOf<string | object>(v.union([TEXT, v.strictObject({ ...EMBEDDED.entries, value: TEXT })]));

// A large chart is mostly CRD schemas, and nearly every line of them is plainly right. This finds the other lines without
// building a tree, so that the walk goes only there. It repairs nothing: what it cannot vouch for is a doubt.
import { escapeRegExp, memoize, sortedIndexBy } from 'lodash-es';
import type { Schema } from '../../../kubernetes/schemas/schema.ts';
import { HOLDS_JSON_SCHEMA } from '../../../kubernetes/schemas/validation.ts';
import { resolvePlain } from '../../../yaml/go-scalars.ts';
import { fitsType, typeOfPrimitive } from './types.ts';

export interface DoubtedSpan {
  readonly start: number;
  end: number;
}

/** A key or a dash whose value is on the lines below. */
interface Open {
  readonly column: number;
  readonly isItem: boolean;
  readonly schema: Schema;
  items: number;
}

const KEY = /[\w$][\w$./-]*:(?= |\r?\n)/y;
const RARE_LINE_BREAK = /\r(?!\n)|[\x85\u2028\u2029]/;
const NEXT_CONTENT = /(?: *(?:#.*)?\r?\n){0,999}( *)/y;
/** How a string starts. It leaves out short words that may be `true`, `no` or `null`. */
const STRING = String.raw`(?:["'|>^(/]|(?![yntfoYNTFO]\w{0,4}\s*[#\n])[A-Za-z])`;
const STARTS_STRING = new RegExp(`^${STRING}`);

/** The rest of a line, and the lines to the right of the indentation that a group has caught. */
const restOf = (group: number): string => `[^\\n]*\\n(?:\\${group} [^\\n]*\\n|\\r?\\n){0,999}`;

/**
 * Patterns run as machine code from the start, and loops do not. So these take whole runs of the commonest lines: fields
 * that are strings, and properties that have only such fields. Each ends before a line that is no deeper than its first.
 */
const shortCutsOf = memoize((jsonSchema: Schema): { fields: RegExp; properties: RegExp } => {
  const keys = [...(jsonSchema.properties ?? [])].filter(([, { type }]) => type === 'string').map(([key]) => key);
  const field = (group: number): string => `(?:${keys.map(escapeRegExp).join('|')}): ${STRING}${restOf(group)}`;
  const runOf = (entry: string): RegExp => new RegExp(String.raw`(?=( +))(?:\1${entry}(?! *[#\r\n]|\1 )){1,99}`, 'y');
  return { fields: runOf(field(1)), properties: runOf(String.raw`\w+:\r?\n(?=(\1 +))(?:\2${field(2)}){1,9}`) };
});

/** For a block map of the type `jsonSchema`, whose lines are `span` of the text. The doubts are in order. */
export function doubtsIn(text: string, span: DoubtedSpan, jsonSchema: Schema): DoubtedSpan[] {
  return RARE_LINE_BREAK.test(text.slice(span.start, span.end)) ? [span] : new Scan(text, jsonSchema).over(span);
}

class Scan {
  private readonly open: Open[];
  /** Lines to the right of this column belong to a value that is settled, or to the latest doubt. */
  private settled = Infinity;

  constructor(
    private readonly text: string,
    private readonly jsonSchema: Schema,
  ) {
    this.open = [{ column: -1, isItem: false, schema: jsonSchema, items: 0 }];
  }

  over(span: DoubtedSpan): DoubtedSpan[] {
    const { text, jsonSchema } = this;
    const { fields, properties } = shortCutsOf(jsonSchema);
    const doubts: DoubtedSpan[] = [];
    let doubt: DoubtedSpan | undefined;
    for (let next = span.start; next < span.end;) {
      NEXT_CONTENT.lastIndex = next;
      const column = NEXT_CONTENT.exec(text)?.[1]?.length ?? 0;
      const at = NEXT_CONTENT.lastIndex;
      if (at >= span.end) break;
      next = text.indexOf('\n', at) + 1 || text.length;
      if (column > this.settled) {
        if (doubt) doubt.end = next - 1;
        continue;
      }
      doubt = undefined;
      const holder = this.holderOf(at, column);
      const isOfProperties = holder?.additionalProperties?.name === jsonSchema.name;
      const shortCut = holder?.name === jsonSchema.name ? fields : isOfProperties ? properties : undefined;
      if (shortCut) shortCut.lastIndex = at - column;
      if (shortCut?.test(text)) next = shortCut.lastIndex;
      else if (!this.vouch(holder, at, column, next)) doubts.push((doubt = { start: at, end: next - 1 }));
    }
    return doubts;
  }

  /** The schema of the map or list that the key or dash at `at` is in. */
  private holderOf(at: number, column: number): Schema | undefined {
    const { open } = this;
    const isItem = this.text[at] === '-';
    this.settled = column;
    let top = open[open.length - 1];
    // A list may stand level with its key.
    while (top && (top.column > column || (top.column === column && (top.isItem || !isItem)))) {
      open.pop();
      top = open[open.length - 1];
    }
    if (!top || (isItem && ++top.items > 1 && top.schema.listMapKeys)) return undefined;
    return !isItem && HOLDS_JSON_SCHEMA.has(top.schema.name ?? '') ? this.jsonSchema : top.schema;
  }

  /** Whether the key or dash at `at`, and the rest of its line, are right. */
  private vouch(holder: Schema | undefined, at: number, column: number, end: number): boolean {
    const { text } = this;
    const isItem = text.startsWith('- ', at);
    KEY.lastIndex = at;
    if (holder?.type !== (isItem ? 'array' : 'object') || !(isItem || KEY.test(text))) return false;
    const valueAt = isItem ? at + 2 : KEY.lastIndex;
    const schema = isItem ? holder.items : holder.child(text.slice(at, valueAt - 1));
    if (!schema || schema.name === 'JSON') return schema !== undefined;
    const value = text.slice(valueAt, end).trim();
    KEY.lastIndex = valueAt;
    if (!(isItem ? KEY.test(text) : value === '')) return isScalarFor(value, schema, isItem);
    this.open.push({ column, isItem, schema, items: 0 });
    this.settled = Infinity;
    return !isItem || this.vouch(this.holderOf(valueAt, column + 2), valueAt, column + 2, end);
  }
}

function isScalarFor(value: string, schema: Schema, isItem: boolean): boolean {
  // An item may be a map whose key KEY does not fit.
  if (isItem && value.includes(':')) return false;
  if (STARTS_STRING.test(`${value}\n`)) return fitsType('string', schema);
  return /^-?\w[^#]*$/.test(value) && fitsType(typeOfPrimitive(resolvePlain(value)), schema);
}

export function overlaps(doubts: readonly DoubtedSpan[], { start, end }: Readonly<DoubtedSpan>): boolean {
  const next = doubts[sortedIndexBy(doubts, { start, end: start }, (each) => each.end)];
  return next !== undefined && next.start <= end;
}

// The tree over JSON and simple flow style, read one level at a time. Any other level goes to `yaml`.
import { keyAt, scalarAt } from '../scalar.ts';
import { Collection, type Entry, type Source } from '../tree.ts';
import { flowEnd, type Ends } from './brackets.ts';
import { pastComments, quotedEnd, UNSURE } from './extents.ts';
import { parseEntries } from './parse.ts';

const BLANKS = /[ \t\r\n]*/y;
const KEY = /"[^"\\\n]*":|\w[\w./-]*:(?= )/y;
const WORD = /-?\w[\w./+-]*/y;

/** A document that is one flow collection and comments, where its end is certain. */
export function flowDocument(source: Source): Collection | undefined {
  const { text } = source;
  const start = pastComments(text, 0);
  if (text[start] !== '{' && text[start] !== '[') return undefined;
  const ends: Ends = new Map();
  const end = flowEnd(source, start, 0, ends);
  return end !== UNSURE && pastComments(text, end) === text.length ? flowOver(source, start, end, ends) : undefined;
}

export function flowOver(source: Source, start: number, end: number, ends?: Ends): Collection {
  return new Collection(
    source.text[start] === '{' ? 'map' : 'list',
    'flow',
    () => simpleEntries(source, start, end, ends ?? (new Map() as Ends)) ?? parseEntries(source, start, end),
  );
}

function past(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : UNSURE;
}

function simpleEntries(source: Source, open: number, close: number, ends: Ends): Entry[] | undefined {
  const { text } = source;
  const isMap = text[open] === '{';
  if (text[close - 1] !== (isMap ? '}' : ']')) return undefined;
  const entries: Entry[] = [];
  for (let start = past(BLANKS, text, open + 1); start < close - 1;) {
    const indicatorEnd = isMap ? past(KEY, text, start) : -1;
    if (isMap && indicatorEnd === UNSURE) return undefined;
    const keyEnd = isMap ? indicatorEnd - 1 : start;
    const valueStart = isMap ? past(BLANKS, text, indicatorEnd) : start;
    const first = text[valueStart];
    const isNested = first === '{' || first === '[';
    const end = isNested
      ? flowEnd(source, valueStart, 0, ends)
      : first === '"' || first === "'"
        ? quotedEnd(text, valueStart)
        : past(WORD, text, valueStart);
    if (end === UNSURE) return undefined;
    source.hold(1, start);
    entries.push({
      key: isMap ? keyAt(source, start, keyEnd, 0) : '',
      value: isNested ? flowOver(source, valueStart, end, ends) : scalarAt(source, valueStart, end, 0),
      place: { start, keyEnd, indicatorEnd, valueStart, end, inline: true },
    });
    start = past(BLANKS, text, end);
    if (text[start] === ',') start = past(BLANKS, text, start + 1);
    else if (start !== close - 1) return undefined;
  }
  return entries;
}

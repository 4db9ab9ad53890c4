// Where a flow collection ends, by the rules of Go's scanner.
import { MAX_DEPTH, TOO_DEEP } from '../limits.ts';
import type { Source } from '../tree.ts';
import { isBlank, quotedEnd, UNSURE } from './extents.ts';

/** JSON up to the next bracket. The counts keep the pattern's stack small; longer text takes the slow way. */
const JSON_RUN = /(?:[ \t\r\n,]*(?:"[^"\\]*(?:\\.[^"\\]*){0,999}":?|[\w.+-]+(?=[ \r\n]*[,\]}]))){0,99}[ \t\r\n,]*/y;
/** The end of a collection this long is remembered, so that reading level by level does not scan it at each level. */
const LONG = 1024;

/** The ends of long collections, by their starts. */
export type Ends = Map<number, number>;

/** The end of `[…]` or `{…}`. Anchors, aliases and tags reach outside the slice, so they make it unsure. */
export function flowEnd(source: Source, start: number, outerDepth: number, ends?: Ends): number {
  const { text } = source;
  const known = ends?.get(start);
  if (known !== undefined) return known;
  const open: number[] = [];
  let inPlain = false;
  for (let at = start; at < text.length; at++) {
    if (!inPlain && at > start) {
      JSON_RUN.lastIndex = at;
      JSON_RUN.test(text);
      at = JSON_RUN.lastIndex;
    }
    const character = text.charAt(at);
    if (character === '{' || character === '[') {
      if (open.push(at) + outerDepth > MAX_DEPTH) source.fail(at, TOO_DEEP);
    } else if (character === '}' || character === ']') {
      const opened = open.pop() ?? start;
      if (at - opened > LONG) ends?.set(opened, at + 1);
      if (open.length === 0) return at + 1;
    } else if (character === '' || isBlank(text.charCodeAt(at))) {
      continue;
    } else if (character === '#' && (!inPlain || isBlank(text.charCodeAt(at - 1)))) {
      at = text.indexOf('\n', at);
    } else if (!inPlain && `"'`.includes(character)) {
      at = quotedEnd(text, at) - 1;
      if (at < 0) return UNSURE;
    } else if (!inPlain && '&*!?'.includes(character)) {
      return UNSURE;
    } else if (character !== ',' && (character !== ':' || (inPlain && !isBlank(text.charCodeAt(at + 1))))) {
      inPlain = true;
      continue;
    }
    inPlain = false;
  }
  return UNSURE;
}

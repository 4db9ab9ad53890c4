// Passes over the lines of a generated schema in one match, without working out what is nested in what.
// That is safe for lines that can hold no anchor, alias or tag, and that leave no quote or bracket open.

/** Lines this far in are left to the scanner, which holds the limit on depth. */
const MOST_INDENT = 200;

const KEY = String.raw`[\w$][\w./-]*:`;
const CLOSED = String.raw`(?:"[^"\\]*(?:\\[^][^"\\]*){0,999}"|'[^']*(?:''[^']*){0,999}'|\{\}|\[\])\n`;
const PLAIN_START = String.raw`(?:[\w/(^$<.+=~\\]|-[^\s])`;

/** Whatever is deeper than a scalar's key is more of the scalar, a comment or an error. It opens nothing. */
function deeper(indent: string): string {
  return String.raw`(?:${indent} [^\n]*\n|\n){0,9999}(?!${indent} |\n)`;
}

function valueAt(indent: string): string {
  return String.raw`(?:\n| (?:(?:${PLAIN_START}|[|>])[^\n]*\n${deeper(indent)}|${CLOSED}))`;
}

function entriesPattern(column: number): RegExp {
  const plainItem = String.raw`${PLAIN_START}[^\n:]*(?::[^\s:][^\n:]*){0,9}\n${deeper('\\2')}`;
  const item = `- (?:${KEY}${valueAt('\\2  ')}|${plainItem}|${CLOSED})`;
  // A counted run of spaces would save a place to go back to at each space, and indentation is half of a schema.
  const indent = `(?!${' '.repeat(MOST_INDENT + 1)})(${' '.repeat(column + 1)} *)`;
  return new RegExp(`(${indent}(?:${KEY}${valueAt('\\2')}|${item})){1,99}`, 'y');
}

const PATTERNS = new Map<number, RegExp>();

/** The entries from the line at `from` on that are deeper than `column`: where they end, and where the last starts. */
export function pastEntries(text: string, from: number, column: number): { last: number; end: number } {
  let [last, end] = [from, from];
  if (column >= MOST_INDENT) return { last, end };
  const pattern = PATTERNS.get(column) ?? entriesPattern(column);
  PATTERNS.set(column, pattern);
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    end = pattern.lastIndex;
    last = end - (match[1]?.length ?? 0);
  }
  return { last, end };
}

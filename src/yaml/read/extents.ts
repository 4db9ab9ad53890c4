// Where a line or a scalar ends, by the rules of Go's scanner. Every text here ends with a line break.

/** In place of an offset: only a whole parse can tell. */
export const UNSURE = -1;

const LF = 10;
const CR = 13;
const SPACE = 32;
const TAB = 9;
const HASH = 35;
const COLON = 58;
const BACKSLASH = 92;

/** Indentation is half of a CRD, and a pattern is compiled to machine code long before a loop would be. */
const SPACES = / +/y;
const PLAIN_STOP = /:[ \t\r\n]|[ \t]#|\n/g;
const BLOCK_HEADER = /[|>](?:([1-9])([-+]?)|([-+]?)([1-9]?))[ \t]*(?:#[^\n]*|\r?)\n/y;

export function isBreak(code: number): boolean {
  return code === LF || code === CR;
}

export function isBlank(code: number): boolean {
  return code === SPACE || code === LF || code === CR || code === TAB;
}

export function skipSpaces(text: string, from: number): number {
  SPACES.lastIndex = from;
  return SPACES.test(text) ? SPACES.lastIndex : from;
}

export function skipWhite(text: string, from: number): number {
  let at = from;
  for (let code = text.charCodeAt(at); code === SPACE || code === TAB; code = text.charCodeAt(at)) at++;
  return at;
}

/** Whether only a comment, or nothing, is left of the line at this offset. */
export function endsLine(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code === LF || code === HASH || code === CR;
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

export function columnOf(text: string, at: number): number {
  return at - lineStart(text, at);
}

/** The offset of the line's break, before the CR of a CRLF. */
export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return text.charCodeAt(end - 1) === CR ? end - 1 : end;
}

export function nextLine(text: string, at: number): number {
  return text.indexOf('\n', at) + 1;
}

/** The offset of the next thing that is no space, line break or comment. */
export function pastComments(text: string, from: number): number {
  let at = skipSpaces(text, from);
  while (endsLine(text, at)) at = skipSpaces(text, nextLine(text, at));
  return at;
}

/** The end of the unquoted text on one line: before a key's colon, a comment or the break. */
export function plainLineEnd(text: string, start: number): number {
  PLAIN_STOP.lastIndex = start;
  PLAIN_STOP.test(text);
  let end = PLAIN_STOP.lastIndex - 1;
  if (text.charCodeAt(end) !== LF || text.charCodeAt(end - 1) === COLON) end--;
  while (isBlank(text.charCodeAt(end - 1))) end--;
  return end;
}

/** The end of an unquoted value whose first line ends at `firstEnd`. It goes on over lines deeper than `indent`. */
export function plainEnd(text: string, firstEnd: number, indent: number): number {
  let end = firstEnd;
  for (let at = skipWhite(text, end); isBreak(text.charCodeAt(at));) {
    const line = nextLine(text, at);
    const column = skipSpaces(text, line) - line;
    at = skipWhite(text, line + column);
    if (isBreak(text.charCodeAt(at))) continue;
    if (column <= indent || at === text.length || text.charCodeAt(at) === HASH) break;
    end = plainLineEnd(text, at);
    if (end <= at) return UNSURE;
    at = skipWhite(text, end);
  }
  return end;
}

/** Go lets a quoted string run on at any indentation, so a line in it may look like a key. */
export function quotedEnd(text: string, start: number): number {
  const quote = text.charAt(start);
  for (let at = text.indexOf(quote, start + 1); at !== -1; at = text.indexOf(quote, at + 1)) {
    if (quote === "'") {
      if (text[at + 1] !== "'") return at + 1;
      at++;
    } else {
      let run = at;
      while (text.charCodeAt(run - 1) === BACKSLASH) run--;
      if ((at - run) % 2 === 0) return at + 1;
    }
  }
  return UNSURE;
}

/** The end of the last line that gives a block scalar content, which under `|+` may be a blank one. */
export function blockScalarEnd(text: string, start: number, indent: number): number {
  BLOCK_HEADER.lastIndex = start;
  const header = BLOCK_HEADER.exec(text);
  if (!header) return UNSURE;
  const keep = (header[2] ?? header[3]) === '+';
  const stated = Number(header[1] ?? header[4]);
  let contentIndent = stated ? indent + stated : UNSURE;
  let deepestBlank = 0;
  let last = start;
  for (let line = BLOCK_HEADER.lastIndex; line < text.length;) {
    const at = skipSpaces(text, line);
    const column = at - line;
    if (isBreak(text.charCodeAt(at))) {
      deepestBlank = Math.max(deepestBlank, column);
      if (keep || (contentIndent !== UNSURE && column > contentIndent)) last = line;
    } else {
      if (contentIndent === UNSURE) contentIndent = Math.max(column, deepestBlank, indent + 1);
      if (column < contentIndent) break;
      last = line;
    }
    line = nextLine(text, at);
  }
  return lineEnd(text, last);
}

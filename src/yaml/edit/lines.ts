// Lines of YAML that are written at another column than they were read at.
import { skipSpaces } from '../read/extents.ts';

const BLOCK_HEADER = /[ \t][|>]([-+\d]*)[ \t]*(?:#.*)?$/;

export function splitLines(text: string): string[] {
  return text.split(/\r?\n/);
}

export function pad(column: number): string {
  return ' '.repeat(column);
}

/**
 * Shifts lines so that column `from` becomes `to`. A comment, or a line inside quotes or brackets, may start further
 * left, and then lands at `to`.
 */
export function shift(lines: readonly string[], from: number, to: number): string[] {
  return lines.map((line) => {
    const indent = skipSpaces(line, 0);
    if (indent === line.length && indent <= from) return '';
    const shifted = pad(to) + line.slice(Math.min(indent, from));
    return /^(?:---|\.\.\.)/.test(shifted) ? ` ${shifted}` : shifted;
  });
}

/** The indicators of the block scalar that the lines may end in, which would take in a deeper line after them. */
export function openBlock(lines: readonly string[]): string | undefined {
  let least = Infinity;
  let indicators: string | undefined;
  for (const line of lines.toReversed()) {
    const indent = skipSpaces(line, 0);
    if (indent === line.length || indent >= least) continue;
    least = indent;
    const found = BLOCK_HEADER.exec(line)?.[1];
    if (found !== undefined) indicators = (indicators ?? '') + found;
  }
  return indicators;
}

import type { Path } from '../../../findings/path.ts';
import type { Replacement } from '../../../yaml/edit/edit.ts';

/** From each old name to its new one. */
export type Moves = ReadonlyMap<string, string>;

/** An old name, standing as a whole word in a string. */
export interface Mention extends Replacement {
  readonly path: Path;
  readonly text: string;
}

/** The hyphen of a shell's `${NS:-default}` joins no word. */
const WORD_START = /(?<![\w-])|(?<=:-)/y;
const WORD_END = /(?![\w-])/y;

/** Tries a sticky pattern at one offset. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function mentionsIn(path: Path, text: string, moves: Moves): Mention[] {
  const mentions: Mention[] = [];
  for (const [from, to] of moves) {
    for (let index = text.indexOf(from); index !== -1; index = text.indexOf(from, index + 1)) {
      if (matchAt(WORD_START, text, index) && matchAt(WORD_END, text, index + from.length)) {
        mentions.push({ path, text, index, from, to });
      }
    }
  }
  return mentions.sort((a, b) => a.index - b.index);
}

/** The start of the mention's line, or as much of it as can matter. */
export function textBefore({ text, index }: Mention): string {
  const before = text.slice(Math.max(0, index - 80), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}

// Helm 4 reads and writes the manifests with kyaml before a post-renderer, and again after it. These are the signs, in
// plain text, of something that such a pass may change. A stream without them is not parsed for it.
import type { Path } from '../../findings/path.ts';

/** The header of a block scalar that is folded, keeps its blank lines, states its indentation or starts with a tab. */
const BLOCK_HEADER = /(?<=^|[ \t])(?:>[-+\d]{0,2}|\|-?[+\d][-+\d]?|\|-?(?=(?: #.*)?\n +\t))(?=[ \t]*(?:#|\r?\n|$))/;
/** Most folded scalars hold one paragraph, which kyaml writes on one line and reads back as it was. */
const ONE_FOLDED_LINE = />-?\n( +)\S.*\n\n?(?!\1|\s*\n)/;
const UNSAFE_BLOCK = new RegExp(`(?!${ONE_FOLDED_LINE.source})${BLOCK_HEADER.source}`, 'y');

/** kyaml keeps its own books in these annotations. It removes some, and copies the others to a second name. */
const KYAML_ANNOTATION = /^(?:(?:internal\.)?config\.kubernetes\.io\/(?:index|path|id|seqindent)|config\.k8s\.io\/id)$/;
const ANNOTATION_START = 'config.k';
const ANNOTATION_SIGN = /config\.k(?:ubernetes|8s)\.io\/(?:index|path|id|seqindent)\b/y;

/** The signs that can stand in text which kyaml wrote. */
export const SIGNS_AFTER_PASS = new RegExp(`(?=[>|])${UNSAFE_BLOCK.source}|${ANNOTATION_SIGN.source}`, 'g');
/** The end of a key that has no value, as in `{a: , b}`. */
const KEY_WITHOUT_VALUE = /:(?=\s+[,}\]#])|[{,]\s*[\w"'./-]+\s*(?=[,}])/;
/** Other text may also have such a key, and the tag `!`. */
export const SIGNS_BEFORE_PASS = new RegExp(`${SIGNS_AFTER_PASS.source}|${KEY_WITHOUT_VALUE.source}|(?<=\\s)! `, 'g');

/** Whether `SIGNS_AFTER_PASS` matches. Searches for fixed letters are several times as fast as that pattern. */
export function hasSigns(text: string): boolean {
  const matchesAt = (start: string, sign: RegExp): boolean => {
    for (let at = text.indexOf(start); at !== -1; at = text.indexOf(start, at + 1)) {
      sign.lastIndex = at;
      if (sign.test(text)) return true;
    }
    return false;
  };
  return matchesAt('>', UNSAFE_BLOCK) || matchesAt('|', UNSAFE_BLOCK) || matchesAt(ANNOTATION_START, ANNOTATION_SIGN);
}

export function isKyamlAnnotation(path: Path): boolean {
  return (
    path.length === 3 && path[0] === 'metadata' && path[1] === 'annotations' && KYAML_ANNOTATION.test(String(path[2]))
  );
}

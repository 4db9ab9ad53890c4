import { distance } from 'fastest-levenshtein';
import { minBy } from 'lodash-es';

/** The known word that a mistyped one most likely means; undefined where none is near enough to be a slip. */
export function nearest(word: string, known: readonly string[]): string | undefined {
  const bare = (text: string): string => text.slice(0, 64).replace(/^-+/, '').toLowerCase();
  const typed = bare(word);
  const slips = typed.length < 4 ? 1 : Math.max(2, Math.floor(typed.length / 4));
  const best = minBy(known, (each) => distance(typed, bare(each)));
  if (best !== undefined && distance(typed, bare(best)) <= slips) return best;
  return typed.length < 3 ? undefined : known.find((each) => bare(each).startsWith(typed));
}

/** The remedy for a mistyped word. */
export function didYouMean(word: string, known: readonly string[], otherwise: string): string {
  const meant = nearest(word, known);
  return meant === undefined ? otherwise : `Did you mean ${meant}?`;
}

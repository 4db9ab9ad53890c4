import { closest } from 'fastest-levenshtein';

/** The remedy for a mistyped word. */
export function didYouMean(word: string, known: readonly string[]): string {
  return `Did you mean ${closest(word.slice(0, 64), known)}?`;
}

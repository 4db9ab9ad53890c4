// `keys` and `values` give a map's entries in any order. That differs between renders too, but nothing is drawn.
import { isEqual } from 'lodash-es';

/** Whether two texts have the same words, in whatever order. */
export function isReordered(one: string, other: string): boolean {
  const wordsOf = (text: string): string[] => (text.match(/[A-Za-z\d]+/g) ?? []).sort();
  return one.length === other.length && isEqual(wordsOf(one), wordsOf(other));
}

/** Gives each sample the order of the first. Lines with a draw in them fill the gaps that are left. */
export function withOneOrder(samples: readonly string[]): readonly string[] {
  const [first = ''] = samples;
  const lines = first.split('\n');
  return samples.map((sample) => {
    const left = sample.split('\n');
    if (isReordered(sample, first)) return first;
    if (left.length !== lines.length) return sample;
    const differing = left.filter((line, number) => line !== lines[number]);
    const placed = lines.map((line, number) => {
      if (line === left[number]) return line;
      const found = differing.findIndex((other) => isReordered(line, other));
      if (found >= 0) differing.splice(found, 1);
      return found >= 0 ? line : undefined;
    });
    return placed.map((line) => line ?? differing.shift()).join('\n');
  });
}

// Finds the old line that a drawn line takes the place of. No look-alike is guessed.
import { countBy } from 'lodash-es';
import type { PartsReader } from './line-pattern.ts';

const NAMES_HOLDER = /^\W*(?:\w*[-_.])?(?:user(?:name)?|name|login|account|tenant|client(?:_?id)?|id)\W*[:=]/i;
const NEAR_LINES = 4;

/**
 * `readers` has the pattern of each drawn line, by its number. Where a text has several lines of one pattern, such as a
 * `password:` for each user, the old one must also stand between the same lines.
 */
export function oldLineFinder(
  lines: readonly string[],
  oldLines: readonly string[],
  readers: ReadonlyMap<number, PartsReader>,
): (number: number) => string | undefined {
  const isDrawn = (line: string): boolean => [...readers.values()].some((read) => read(line));
  const [landmarks, oldLandmarks] = [landmarksIn(lines, isDrawn), landmarksIn(oldLines, isDrawn)];
  return (number) => {
    const read = readers.get(number);
    const alikeIn = (all: readonly string[]): number[] => all.flatMap((line, index) => (read?.(line) ? index : []));
    const [alike, oldAlike] = [alikeIn(lines), alikeIn(oldLines)];
    const [only = -1] = oldAlike;
    if (alike.length === 1 && oldAlike.length === 1)
      return holderNear(lines, number, isDrawn) === holderNear(oldLines, only, isDrawn) ? oldLines[only] : undefined;
    const here = alike.filter((index) => landmarks[index] === landmarks[number]);
    const there = oldAlike.filter((index) => oldLandmarks[index] === landmarks[number]);
    const old = there[here.indexOf(number)] ?? -1;
    return here.length === there.length && holderNear(lines, number, isDrawn) === holderNear(oldLines, old, isDrawn)
      ? oldLines[old]
      : undefined;
  };
}

/** The nearest line that says whose password it is, above it or else just below. */
function holderNear(lines: readonly string[], number: number, isDrawn: (line: string) => boolean): string | undefined {
  const above = lines.slice(Math.max(0, number - NEAR_LINES), Math.max(0, number)).toReversed();
  return [...above, ...lines.slice(number + 1, number + 2)].find((line) => NAMES_HOLDER.test(line) && !isDrawn(line));
}

/** For each line, the nearest lines before and after it that are fixed and that the text has only once. */
function landmarksIn(lines: readonly string[], isDrawn: (line: string) => boolean): string[] {
  const counts = countBy(lines);
  const marks = lines.map((line) => (counts[line] === 1 && line.trim() !== '' && !isDrawn(line) ? line : undefined));
  const nearest = (all: readonly (string | undefined)[]): string[] => {
    let last = '';
    return all.map((mark) => (last = mark ?? last));
  };
  const after = nearest(marks.toReversed()).toReversed();
  return nearest(marks).map((before, index) => `${before}\n${after[index]}`);
}

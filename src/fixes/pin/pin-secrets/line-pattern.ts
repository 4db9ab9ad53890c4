// A line as the renders show it: fixed text, with drawn parts in between.
import { escapeRegExp } from 'lodash-es';
import { byPosition, isSame } from './spot.ts';

export interface LinePattern {
  /** One more than there are parts. */
  readonly fixed: readonly string[];
  /** Each drawn part, in each render. */
  readonly parts: readonly (readonly string[])[];
}

/** Draws agree in a letter or two by chance, and all UUIDs have their dashes and their version in common. */
const INSIDE_A_DRAW = /^[A-Za-z\d]{0,2}-?[A-Za-z\d]{0,2}$/;

/** Each line in each render. Where the renders differ in their number of lines, the whole text counts as one. */
export function linesOf(samples: readonly string[]): (readonly string[])[] {
  return byPosition(samples.map((sample) => sample.split('\n'))) ?? [samples];
}

export function patternOf(line: readonly string[]): LinePattern {
  const [first = ''] = line;
  if (line.some(({ length }) => length !== first.length)) return patternOfEnds(line);
  const spans: [number, number][] = [];
  for (let index = 0; index < first.length; index++) {
    if (line.every((sample) => sample[index] === first[index])) continue;
    const last = spans.at(-1);
    if (last && INSIDE_A_DRAW.test(first.slice(last[1], index))) last[1] = index + 1;
    else spans.push([index, index + 1]);
  }
  const ends = [0, ...spans.map(([, end]) => end)];
  return {
    fixed: ends.map((end, index) => first.slice(end, spans[index]?.[0])),
    parts: spans.map(([start, end]) => line.map((sample) => sample.slice(start, end))),
  };
}

/** Escapes make a draw longer in one render than in another. Then only the two ends of the line are known. */
function patternOfEnds(line: readonly string[]): LinePattern {
  const [first = ''] = line;
  const shortest = Math.min(...line.map(({ length }) => length));
  let [head, tail] = [0, 0];
  while (head < shortest && isSame(line.map((sample) => sample.charAt(head)))) head++;
  while (head + tail < shortest && isSame(line.map((sample) => sample.at(-tail - 1) ?? ''))) tail++;
  return {
    fixed: [first.slice(0, head), first.slice(first.length - tail)],
    parts: [line.map((sample) => sample.slice(head, sample.length - tail))],
  };
}

/** Gives the parts of a line that is otherwise the same, or undefined for any other line. */
export type PartsReader = (line: string) => string[] | undefined;

export function readerOf({ fixed, parts }: LinePattern, atAnyLength: boolean): PartsReader {
  const groups = parts.map((part) => {
    const [{ length } = ''] = part;
    return atAnyLength || part.some((sample) => sample.length !== length) ? '(.+?)' : `(.{${length}})`;
  });
  const source = fixed.map((text, index) => escapeRegExp(text) + (groups[index] ?? '')).join('');
  const expression = new RegExp(`^${source}$`, 's');
  const [head = '', tail = ''] = [fixed[0], fixed.at(-1)];
  return (line) => (line.startsWith(head) && line.endsWith(tail) ? expression.exec(line)?.slice(1) : undefined);
}

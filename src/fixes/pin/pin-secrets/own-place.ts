// A drawn value stays only at its own place: the same Secret and key and, inside longer text, a line that is otherwise the same.
import { BASE64, textInBase64 } from '../../../secrets/encodings.ts';
import { linesOf, patternOf, readerOf, type LinePattern } from './line-pattern.ts';
import { oldLineFinder } from './old-line.ts';
import { isSame, type Spot } from './spot.ts';
import type { Weighing } from './weighing.ts';

/** Says whether a drawn line may stay, given the old one. */
export type MayStay = (line: readonly string[], oldLine: string) => boolean;

/** Gives each drawn line its old text, and makes its draws known. */
export function keepOwnLines(spot: Spot, weighing: Weighing, mayStay: MayStay): void {
  if (!spot.old || spot.isSettled) return;
  const inner = innerTexts(spot.samples, spot.old.text);
  const [samples, old] = inner ?? [spot.samples, spot.old.text];
  const kept = withOldLines(samples, old, { spot, weighing, mayStay });
  const drawn = spot.samples;
  spot.samples = inner ? kept.map(BASE64.encode) : kept;
  // The whole value is a draw too, since its first or last letter may agree by chance, and its digest would not.
  if (spot.text === spot.old.text && !spot.text.includes('\n')) learn([drawn], [spot.text], spot, weighing);
}

/** A file that the chart has put into base64 once more is read by its own lines. */
function innerTexts(samples: readonly string[], old: string): [string[], string] | undefined {
  const [inner, oldInner] = [samples.flatMap((sample) => textInBase64(sample) ?? []), textInBase64(old)];
  return oldInner !== undefined && inner.length === samples.length ? [inner, oldInner] : undefined;
}

interface Keeping {
  readonly spot: Spot;
  readonly weighing: Weighing;
  readonly mayStay: MayStay;
}

function withOldLines(samples: readonly string[], old: string, keeping: Keeping): string[] {
  const { spot, weighing, mayStay } = keeping;
  const lines = linesOf(samples);
  // Under Argo CD no stored release tells how long the chart's draw once was.
  const atAnyLength = spot.isHeld || (weighing.storesNothing && spot.isInSecret);
  const patterns = new Map(lines.flatMap((line, number) => (isSame(line) ? [] : [[number, patternOf(line)]])));
  const readers = new Map([...patterns].map(([number, pattern]) => [number, readerOf(pattern, atAnyLength)]));
  const firsts = lines.map(([first = '']) => first);
  const findOld = oldLineFinder(firsts, lines.length === 1 ? [old] : old.split('\n'), readers);
  const result = lines.map((line, number) => {
    const [pattern, oldLine] = [patterns.get(number), patterns.has(number) ? findOld(number) : undefined];
    if (!pattern || oldLine === undefined || !mayStay(line, oldLine)) return line;
    learn(pattern.parts, readers.get(number)?.(oldLine) ?? [], spot, weighing);
    return line.map(() => oldLine);
  });
  return samples.map((_, render) => result.map((line) => line[render]).join('\n'));
}

function learn(parts: LinePattern['parts'], values: readonly string[], spot: Spot, weighing: Weighing): void {
  for (const [index, samples] of parts.entries()) {
    const value = values[index] ?? '';
    const isPrivate = isPrivateIn(spot, value);
    spot.holdsPrivate ||= isPrivate;
    weighing.draws.add({ samples, value, isPrivate, origin: spot.place });
  }
}

function isPrivateIn({ old }: Spot, value: string): boolean {
  return old?.isByHand === true && !old.rendered.some((text) => text.includes(value));
}

/** A key that --pin names stays whole. So does a single line that was set by hand, whatever its form. */
export function keepWhole(spot: Spot, weighing: Weighing, drawn: readonly string[]): void {
  const { old } = spot;
  const isOneLine = drawn.every((sample) => !sample.trimEnd().includes('\n'));
  if (!old || !(old.isPinned || (old.isByHand && isOneLine && !spot.isSettled))) return;
  if (isOneLine && !isSame(drawn)) learn([drawn], [old.text], spot, weighing);
  spot.holdsPrivate ||= old.isByHand;
  spot.settle(old.text);
}

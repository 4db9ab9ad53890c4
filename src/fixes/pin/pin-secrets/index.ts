// Keeps the passwords and certificates that a chart draws anew at each render.
import { uniq } from 'lodash-es';
import type { KubeObject } from '../../../manifest/object.ts';
import { drawnPlaces } from '../../../secrets/drawn.ts';
import { fromBytes, toBytes } from '../../../secrets/encodings.ts';
import { isInSecret, isSecretObject } from '../../../secrets/places.ts';
import { HIDDEN } from '../../../secrets/values.ts';
import type { Pin } from '../pin.ts';
import { isKept } from './draws.ts';
import { Earlier } from './earlier.ts';
import type { DrawFacts } from './facts.ts';
import { linesOf, patternOf } from './line-pattern.ts';
import { goneKeys } from './losses.ts';
import { weighOneRender } from './one-render.ts';
import { isSame } from './spot.ts';
import { weighRenders } from './two-renders.ts';
import { Weighing } from './weighing.ts';
import { writeSpots } from './write.ts';

/** A shorter draw stands in the chart's notes by chance. */
const MIN_LENGTH_IN_TEXT = 5;

export const pinSecrets: Pin<DrawFacts> = {
  name: 'pin-secrets',
  needsLive: isSecretObject,
  run(resources, facts) {
    const objects = resources.map(({ object }) => object);
    const weighing = new Weighing(objects, facts);
    if (facts.others.length === 0) weighOneRender(weighing);
    else weighRenders(weighing)();
    const { refusals, draws } = weighing;
    if (refusals.length > 0) return { heldBack: [], refusals };
    const inText = (text: string): string =>
      fromBytes(
        draws.replacedIn(toBytes(text), (draw) => {
          if (!isKept(draw) || (draw.samples[0] ?? '').length < MIN_LENGTH_IN_TEXT) return undefined;
          return draw.isPrivate ? HIDDEN : draw.value;
        }),
      );
    return { heldBack: writeSpots(resources, weighing), inText };
  },
};

/** How many values the Secrets would lose. Only with any is it worth a second render. */
export function countLostValues(objects: readonly KubeObject[], facts: DrawFacts): number {
  const earlier = new Earlier(facts);
  const mayHoldSecret = objects.filter(
    (object) => object.id.kind.includes('Secret') || object.document.body.includes('stringData'),
  );
  const places = mayHoldSecret.flatMap((object) => [...earlier.placesOf(object).values()].filter(isInSecret));
  const olds = places.map((place) => ({ text: place.text, old: earlier.at(place) }));
  const changed = olds.filter(
    ({ text, old }) => old && text !== old.text && (old.isPinned || !old.rendered.includes(text)),
  );
  return changed.length || (olds.some(({ old }) => !old) ? goneKeys({ objects, earlier, facts }).length : 0);
}

/** Whether chance may have decided, so that one more render could give another result. */
export function isInDoubt(objects: readonly KubeObject[], facts: DrawFacts): boolean {
  const weighing = new Weighing(objects, facts);
  weighRenders(weighing);
  return weighing.isInDoubt;
}

/** What the chart draws now, and the words of that length which stood at those places before. For hiding them. */
export function drawnWords(objects: readonly KubeObject[], facts: DrawFacts): string[] {
  const earlier = new Earlier(facts);
  const wordsIn = (text: string): string[] => text.match(/[A-Za-z\d+/-]+/g) ?? [];
  const places = drawnPlaces(
    objects,
    facts.others.map((other) => other.objects),
  );
  const words = places
    .filter(({ path }) => !path.includes('metadata'))
    .flatMap((place) => {
      const lines = linesOf(place.samples).filter((line) => !isSame(line));
      const parts = lines.flatMap((line) => patternOf(line).parts.map(([first = '']) => first));
      const drawn = lines.flatMap(([first = '', second = '']) =>
        wordsIn(first).filter((word) => !second.includes(word)),
      );
      const lengths = new Set(drawn.map(({ length }) => length));
      const olds = [earlier.at(place)?.text ?? '', ...earlier.storedTexts(place.object, place.address)];
      const gone = olds.flatMap(wordsIn).filter((word) => lengths.has(word.length) && !place.text.includes(word));
      return [...parts, ...drawn, ...gone];
    });
  return uniq(words);
}

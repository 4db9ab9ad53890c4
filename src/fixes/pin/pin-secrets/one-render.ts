// Terraform gives no second render, so nothing tells what is drawn. There only --pin keeps a value.
import { difference, union } from 'lodash-es';
import { layersOf } from '../../../secrets/encodings.ts';
import { passwordsIn } from '../../../secrets/passwords.ts';
import { isInSecret, isSecretObject, type Place } from '../../../secrets/places.ts';
import { newHashesIn, settleHashes } from './bcrypt.ts';
import type { OldText } from './earlier.ts';
import { givenFinder } from './given.ts';
import { refuseGoneKeys } from './losses.ts';
import { pemBlocksIn } from './pem.ts';
import { Spot } from './spot.ts';
import { isKeyOfSecret, nameOfPlace, pinsFor, type Weighing } from './weighing.ts';

/** A shorter text is a port, a version or a word, and stands elsewhere by chance. */
const MIN_LENGTH = 6;

export function weighOneRender(weighing: Weighing): void {
  const { objects, earlier, facts } = weighing;
  const keys = objects
    .filter((object) => isSecretObject(object) && !earlier.isRecreated(object))
    .flatMap((secret) => [...earlier.placesOf(secret).values()].filter(isKeyOfSecret))
    .map((place) => new Spot(place, [place.text], earlier.at(place)));
  const pinned = keys.filter(({ old }) => old?.isPinned);
  for (const spot of pinned) keep(spot, weighing);
  const others = weighing.draws.all.length === 0 ? [] : copiesOf(pinned, weighing);
  weighing.spots = [...pinned, ...others];
  if (weighing.keepsPassword) followWithHashes(weighing);

  const isGiven = givenFinder(facts.storedCharts);
  const hasCertificate = keys.some(({ text }) => text.includes('-----BEGIN CERTIFICATE-----'));
  for (const { place, old } of difference(keys, pinned)) {
    const text = weighing.spots.find((spot) => spot.place === place)?.text ?? place.text;
    if (!old || (hasCertificate && pemBlocksIn(text).length > 0) || !mayBeDrawn(text, old, isGiven)) continue;
    const problem = `${nameOfPlace(place)} would get a new value, and the chart may have drawn it`;
    weighing.refuse(place, problem, [place.object], pinsFor(place));
  }
  const heirs = keys.filter(({ old, text }) => !old && text.length >= MIN_LENGTH).map(({ place }) => place);
  if (heirs.length > 0) refuseGoneKeys(weighing, heirs, false);
}

function keep(spot: Spot, { draws }: Weighing): void {
  const { old, text, place } = spot;
  if (!old) return;
  const isNew = text.length >= MIN_LENGTH && text !== old.text && !old.rendered.includes(text);
  if (isNew) draws.add({ samples: [text], value: old.text, isPrivate: old.isByHand, origin: place });
  spot.holdsPrivate = old.isByHand;
  spot.settle(old.text);
}

/** The places that repeat a value which gives way. One that had the same text before holds it by chance. */
function copiesOf(pinned: readonly Spot[], weighing: Weighing): Spot[] {
  const { objects, earlier, draws } = weighing;
  const taken = new Set(pinned.map(({ place }) => place));
  const places = objects.flatMap((object) => [...earlier.placesOf(object).values()]);
  return places.flatMap((place: Place) => {
    const found = taken.has(place) ? [] : draws.foundIn(place.text, 0);
    if (found.length === 0 || earlier.storedTexts(place.object, place.address).includes(place.text)) return [];
    const spot = new Spot(place, [place.text], earlier.at(place));
    weighing.putKnown(spot);
    if (!isInSecret(place) && found.some(({ isPrivate }) => isPrivate)) weighing.strays.push(place);
    return spot;
  });
}

/** A new bcrypt hash may be of a draw that has given way. */
function followWithHashes(weighing: Weighing): void {
  const { objects, earlier, spots } = weighing;
  const places = objects.flatMap((object) => [...earlier.placesOf(object).values()]);
  const hashes = places.flatMap((place) => {
    const spot = spots.find((each) => each.place === place) ?? new Spot(place, [place.text], earlier.at(place));
    return newHashesIn(spot);
  });
  weighing.spots = union(
    spots,
    hashes.map(({ spot }) => spot),
  );
  settleHashes(hashes, weighing);
}

/** It changes, keeps its length, and was in none of the stored release's values. */
function mayBeDrawn(text: string, old: OldText, isGiven: (text: string) => boolean): boolean {
  if (text === old.text || old.rendered.includes(text)) return false;
  const before = old.rendered[0] ?? old.text;
  const isKey = pemBlocksIn(text).length > 0;
  const wordsOf = (whole: string): string[] =>
    /^\S+$/.test(whole) && !whole.includes('://') ? [whole] : layersOf(whole).flatMap(passwordsIn);
  const lengths = new Set(difference(wordsOf(text), wordsOf(before)).map(({ length }) => length));
  const gone = difference(wordsOf(before), wordsOf(text));
  return gone.some((word) => word.length >= MIN_LENGTH && (isKey || lengths.has(word.length)) && !isGiven(word));
}

// Decides what stays where the host can render again. docs/passwords.md has the rules.
import { partition, sortBy, uniq } from 'lodash-es';
import type { KubeObject } from '../../../manifest/object.ts';
import { drawnPlaces } from '../../../secrets/drawn.ts';
import { isSecretObject } from '../../../secrets/places.ts';
import { setHashesAside, settleHashes } from './bcrypt.ts';
import { pinCertificates } from './certificates.ts';
import { isChecksum, settleChecksums } from './checksums.ts';
import { withOneClock } from './clock.ts';
import { isKept, type Draw } from './draws.ts';
import { looksLikeHash, mayBeCiphertext } from './hashes.ts';
import { linesOf, patternOf } from './line-pattern.ts';
import { refuseLosses } from './losses.ts';
import { isReordered, withOneOrder } from './order.ts';
import { keepOwnLines, keepWhole } from './own-place.ts';
import { byPosition, isSame, Spot } from './spot.ts';
import { checkUnseenHooks } from './unseen-hooks.ts';
import { nameOfPlace, pinsFor, type Weighing } from './weighing.ts';

/** With the old value, this many tell letters from a ciphertext but for one time in 25,000. */
const RENDERS_FOR_CIPHERTEXT = 4;

/** Returns the rest of the work, which is slow and settles no doubt. */
export function weighRenders(weighing: Weighing): () => void {
  weighing.spots = spotsOf(weighing);
  pinCertificates(weighing);
  const hashes = setHashesAside(weighing.spots);
  const [inSecrets, outside] = partition(weighing.spots, 'isInSecret');
  weighSecrets(inSecrets, weighing);
  const checksums = outside.filter((spot) => !weighOutside(spot, weighing));
  refuseLosses(weighing);
  checkUnseenHooks(weighing);
  weighing.isInDoubt ||= weighing.refusals.length > 0;
  return () => {
    settleHashes(hashes, weighing);
    settleChecksums(checksums, weighing);
  };
}

function spotsOf({ objects, earlier, facts }: Weighing): Spot[] {
  const others = facts.others.map((other) => other.objects);
  const drawn = drawnPlaces(objects, others).flatMap((place) => {
    const samples = withOneOrder(withOneClock(place.samples));
    const old = earlier.isRecreated(place.object) && isSecretObject(place.object) ? undefined : earlier.at(place);
    if (!isSame(samples)) return new Spot(place, samples, old);
    // Argo CD would see another order as a change.
    const keepsOrder = facts.revisions === undefined && old && isReordered(old.text, place.text);
    return keepsOrder
      ? new Spot(
          place,
          samples.map(() => old.text),
          old,
        )
      : [];
  });
  const isDrawn = (object: KubeObject, address: string): boolean =>
    drawn.some(({ place }) => place.object === object && place.address === address);
  const keys =
    facts.options.pinned.length === 0
      ? []
      : objects.filter(isSecretObject).flatMap((secret) => [...earlier.placesOf(secret).values()]);
  const pinned = keys.flatMap((place) => {
    const old = earlier.at(place);
    const samples = [place.text, ...others.map(() => place.text)];
    return old?.isPinned && !isDrawn(place.object, place.address) ? new Spot(place, samples, old) : [];
  });
  return [...drawn, ...pinned];
}

function weighSecrets(spots: readonly Spot[], weighing: Weighing): void {
  const [recreated, others] = partition(spots, ({ place }) => weighing.earlier.isRecreated(place.object));
  // A password comes before the URL that holds it, so that the URL's other parts are free to change.
  const inOrder = sortBy(
    others,
    ({ isHeld }) => !isHeld,
    ({ text }) => text.length,
  );
  for (const spot of sortBy(recreated, ({ text }) => text.length)) takeAsNew(spot, weighing);
  for (const spot of inOrder) {
    const { samples } = spot;
    if (!spot.isHeld) weighing.putKnown(spot);
    keepOwnLines(spot, weighing, (line, old) => spot.isHeld || isPassword(line, old, weighing));
    if (spot.old?.isByHand && !spot.old.isPinned && samples.some((sample) => sample.trimEnd().includes('\n')))
      weighing.putKnown(spot);
    keepWhole(spot, weighing, samples);
  }
  for (const spot of inOrder) putKnownAndCuts(spot, weighing);
  const isAsItWas = weighing.hasSameInput && recreated.length === 0 && !spots.some(holdsNewByHand);
  for (const spot of inOrder) weighHashes(spot, weighing, isAsItWas);
  for (const spot of inOrder) {
    weighing.putKnown(spot);
    weighing.isInDoubt ||= !spot.isSettled && spot.old !== undefined;
    takeAsNew(spot, weighing);
  }
}

function putKnownAndCuts(spot: Spot, weighing: Weighing): void {
  weighing.putKnown(spot);
  if (spot.isSettled) return;
  const words = byPosition(spot.samples.map((sample) => sample.match(/[A-Za-z\d]+/g) ?? [])) ?? [];
  for (const word of words.filter((each) => !isSame(each))) weighing.draws.addCut(word);
  weighing.putKnown(spot);
}

/** A hash in the stored release cannot be of a value that was set by hand since. */
function holdsNewByHand({ holdsPrivate, old }: Spot): boolean {
  return holdsPrivate && old?.isByHand === true && old.rendered.length > 0;
}

function isPassword(line: readonly string[], oldLine: string, weighing: Weighing): boolean {
  if (looksLikeHash(line) || looksLikeHash([...line, oldLine])) return false;
  if (!mayBeCiphertext(line)) return true;
  weighing.isInDoubt ||= !weighing.hasSameInput && line.length < RENDERS_FOR_CIPHERTEXT;
  return true;
}

/** What still differs at an old place is a hash, since a password would have stayed. */
function weighHashes(spot: Spot, weighing: Weighing, isAsItWas: boolean): void {
  const { place } = spot;
  let isAtOldPlace = false;
  keepOwnLines(spot, weighing, () => {
    isAtOldPlace = true;
    return isAsItWas;
  });
  const lines = linesOf(spot.samples).filter((line) => !isSame(line));
  if (lines.length === 0) return;
  if (isAtOldPlace as boolean) {
    const problem = `${nameOfPlace(place)} looks like a hash or a ciphertext, and what it is made from may have changed`;
    weighing.refuse(place, problem, [place.object], pinsFor(place));
  } else if (lines.some(looksLikeHash)) {
    refuseIfPasswordStays(spot, weighing);
  }
}

function refuseIfPasswordStays({ place }: Spot, weighing: Weighing): void {
  const keeping = uniq(weighing.draws.all.filter(isKept).map(({ origin }) => origin.object));
  if (keeping.length === 0 || (!keeping.includes(place.object) && weighing.earlier.isRecreated(place.object))) return;
  const problem = `${nameOfPlace(place)} is new and looks like a hash, which may be of a draw that gives way to a password that stays`;
  const isOwn = keeping.includes(place.object);
  const own = `--recreate ${place.object.id.kind}/${place.object.id.name}`;
  const remedy = [
    'To keep the passwords, give them to the chart in its values, so that it draws none.',
    ...(isOwn ? [] : [`If it is made from none of them, ${own} takes it as it is.`]),
  ].join('\n');
  const flags = isOwn ? keeping.flatMap(({ id }) => ['--recreate', `${id.kind}/${id.name}`]) : undefined;
  weighing.refusals.push({ do: 'refuse', id: weighing.facts.place(place.object), problem, remedy, flags });
}

function takeAsNew(spot: Spot, weighing: Weighing): void {
  const partsOf = (): (readonly string[])[] =>
    linesOf(spot.samples).flatMap((line) => (isSame(line) ? [] : patternOf(line).parts));
  weighing.putKnown(spot);
  for (const samples of partsOf()) {
    weighing.draws.add({ samples, value: samples[0] ?? '', isPrivate: false, origin: spot.place });
  }
  weighing.putKnown(spot);
  spot.newDraws.push(...partsOf().map(([first = '']) => first));
  spot.settle(spot.text);
}

/** Gives false for a checksum, which must wait for all else. */
function weighOutside(spot: Spot, weighing: Weighing): boolean {
  const { place } = spot;
  const { draws, storesNothing } = weighing;
  putKnownAndCuts(spot, weighing);
  if (spot.isSettled) return true;
  if (isChecksum(spot, weighing)) return false;
  const privateDraws = (): Draw[] => draws.put(spot.samples, ({ isPrivate }) => isPrivate).used;
  if (storesNothing || privateDraws().length > 0) {
    keepOwnLines(spot, weighing, () => true);
    weighing.isInDoubt ||= !spot.isSettled && spot.old !== undefined;
  }
  const [hidden] = privateDraws();
  if (hidden && weighing.earlier.at(hidden.origin)?.isPinned) weighing.strays.push(place);
  else if (hidden) {
    const problem = `${nameOfPlace(place)} would get a value that was set by hand in Secret ${hidden.origin.object.id.name}`;
    weighing.refuse(place, problem, [hidden.origin.object], pinsFor(hidden.origin));
  } else if (!storesNothing && weighing.keepsPassword && isHashOutside(spot)) {
    keepOwnLines(spot, weighing, (line) => looksLikeHash(line) && weighing.hasSameInput);
    if (isHashOutside(spot) && !weighing.earlier.isRecreated(place.object)) {
      const problem = `${nameOfPlace(place)} looks like a hash, which may be of a draw that gives way to a password that stays`;
      weighing.refuse(place, problem, [place.object]);
    }
  }
  spot.settle(spot.text);
  return true;
}

/** In an annotation or a label, a digest of a draw only makes pods roll. */
function isHashOutside({ place, samples }: Spot): boolean {
  const isMetadata = place.path.includes('metadata');
  return !isMetadata && linesOf(samples).some(looksLikeHash);
}

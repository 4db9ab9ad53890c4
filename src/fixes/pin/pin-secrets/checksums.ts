// A chart's checksum of a template with a draw in it differs at each render, and says nothing of the values that stay.
import { createHash } from 'node:crypto';
import { once } from 'lodash-es';
import { isHook } from '../../../kubernetes/annotations.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { isSecretObject, type Place } from '../../../secrets/places.ts';
import { isLastingHook, isOrdinary } from '../../shared/sync-order.ts';
import type { Spot } from './spot.ts';
import type { Weighing } from './weighing.ts';

const DIGEST = /^[\da-f]{16,128}$/;
const NAMES_CHECKSUM = /checksum|hash|sha|digest/i;

export function isChecksum({ place: { path, name }, samples, isInSecret }: Spot, weighing: Weighing): boolean {
  if (isInSecret || !samples.every((sample) => DIGEST.test(sample))) return false;
  if (path.at(-2) === 'annotations' && weighing.storesNothing) return true;
  return /^(?:annotations|labels)$/.test(String(path.at(-2))) ? NAMES_CHECKSUM.test(name) : /checksum/i.test(name);
}

/** Runs once all other spots are settled. Pods may roll once too often, but never too seldom. */
export function settleChecksums(checksums: readonly Spot[], weighing: Weighing): void {
  if (checksums.length === 0) return;
  const { objects, earlier, facts } = weighing;
  const spotAt = new Map(
    weighing.spots.map((spot) => [`${earlier.keyOf(spot.place.object)}\0${spot.place.address}`, spot]),
  );
  // Under Argo CD the digest must be the same before the first sync and after it, so what is live cannot decide.
  const isPassing = (object: KubeObject, isNew: boolean): boolean =>
    weighing.storesNothing ? !isOrdinary(object) && !isLastingHook(object) : isHook(object) && isNew;
  const contents = objects.filter(holdsConfig).flatMap((object) =>
    [...earlier.placesOf(object).values()].filter(isContent).flatMap((place) => {
      const key = `${earlier.keyOf(object)}\0${place.address}`;
      const spot = spotAt.get(key);
      // What a hook draws anew at each run is gone before a pod could read it.
      return isPassing(object, spot !== undefined && !spot.old) ? [] : { key, place, text: spot?.text ?? place.text };
    }),
  );
  const isUnchanged =
    weighing.hasSameInput &&
    contents.every(({ place, text }) => isOnly(text, earlier.storedTexts(place.object, place.address)));
  const digest = once(() => {
    const named = contents.filter(({ place }) => !isPassing(place.object, !earlier.at(place)));
    const all = [facts.chart?.config, facts.chart?.defaults, named.map(({ key, text }) => `${key}\0${text}`).sort()];
    const text = JSON.stringify(all, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value));
    return createHash('sha512').update(text).digest('hex');
  });
  for (const spot of checksums) {
    const [stored] = earlier.storedTexts(spot.place.object, spot.place.address);
    spot.settle(isUnchanged && stored ? stored : digest().slice(0, spot.text.length));
  }
}

function isOnly(text: string, stored: readonly string[]): boolean {
  return stored.length === 1 && stored[0] === text;
}

function holdsConfig(object: KubeObject): boolean {
  return isSecretObject(object) || object.groupKind === 'ConfigMap';
}

function isContent({ path }: Place): boolean {
  return path.length === 2 && path[0] !== 'metadata';
}

// A chart may write the time of its render into an object. Argo CD would see a change at each generation, so the live time stays.
import { setTimeout as sleep } from 'node:timers/promises';
import { difference, isEqual, uniq, uniqWith } from 'lodash-es';
import { unlessForbidden } from '../../../cluster/client.ts';
import { isAboutNow, timesIn, withoutTimes } from '../../../fixes/pin/pin-secrets/clock.ts';
import { asManifest } from '../../../fixes/pin/pin-secrets/earlier.ts';
import { isOrdinary } from '../../../fixes/shared/sync-order.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import type { Scopes } from '../../../kubernetes/scopes.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { drawnPlaces } from '../../../secrets/drawn.ts';
import { fromBytes } from '../../../secrets/encodings.ts';
import { isSecretObject, placesOf, type Place } from '../../../secrets/places.ts';
import type { Host } from '../../host.ts';
import type { Run } from '../../run.ts';

const FIX = 'pin-secrets';

interface OtherTime {
  readonly place: Place;
  readonly live: string;
}

/** `renderLater` must start a render of its own. */
export async function keepLiveTimes(
  objects: readonly KubeObject[],
  scopes: Scopes,
  renderLater: () => Promise<readonly KubeObject[]>,
  host: Host,
  { settings, findings }: Run,
): Promise<void> {
  if (settings.skip.includes(FIX)) return;
  const mayHoldTime = (each: KubeObject): boolean =>
    isOrdinary(each) && !isCrd(each) && !isSecretObject(each) && timesIn(each.document.body).length > 0;
  const found = await Promise.all(objects.filter(mayHoldTime).map((each) => otherTimesIn(each, scopes, host)));
  const others = found.flat();
  if (others.length === 0) return;
  // Only a render in another second tells the clock from a time that the user has given.
  await sleep(1000);
  const moving = drawnPlaces(uniq(others.map(({ place }) => place.object)), [await renderLater()]);
  const moves = ({ object, address }: Place): boolean =>
    moving.some(
      (each) =>
        each.object === object && each.address === address && uniqWith(each.samples.map(timesIn), isEqual).length > 1,
    );
  findings.step(FIX, (recorder) => {
    for (const { place, live } of others.filter((each) => moves(each.place))) {
      // No finding holds the text, in which a password may stand too.
      place.object.set(place.path, fromBytes(live));
      recorder.change('keeps the time that the chart wrote at an earlier render', place.object);
    }
  });
}

/** The strings that the live object has with another time in them. Nothing is lost if the sidecar may not read it. */
async function otherTimesIn(object: KubeObject, scopes: Scopes, host: Host): Promise<OtherTime[]> {
  const live = await unlessForbidden(host.reader.get(host.reader.place(object, scopes)), undefined);
  if (!live || !host.isOurs(live)) return [];
  const livePlaces = placesOf(asManifest(live) ?? object);
  return [...placesOf(object).values()].flatMap((place) => {
    const { text = place.text } = livePlaces.get(place.address) ?? {};
    const moved = difference(timesIn(place.text), timesIn(text));
    const isClock = moved.length > 0 && moved.every((time) => isAboutNow(time, Date.now()));
    return isClock && withoutTimes(text) === withoutTimes(place.text) ? { place, live: text } : [];
  });
}

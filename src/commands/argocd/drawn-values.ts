// With no cluster, nothing can keep what a chart draws at random. This tells of it.
import { uniq } from 'lodash-es';
import type { Recorder } from '../../findings/recorder.ts';
import { someOf } from '../../findings/words.ts';
import { isLastingHook, isOrdinary } from '../../fixes/shared/sync-order.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { drawnPlaces } from '../../secrets/drawn.ts';
import { isSecretObject } from '../../secrets/places.ts';

const REMEDY =
  "Give the sidecar --in-cluster or --kube-context, and the live value stays. Or give a fixed one in the chart's values.";

export function warnOfDrawnValues(
  first: readonly KubeObject[],
  second: readonly KubeObject[],
  recorder: Recorder,
): void {
  const places = drawnPlaces(first, [second]);
  // Argo CD compares no hook, so there only a Secret that others go on using matters.
  const matters = (object: KubeObject): boolean =>
    isOrdinary(object) || (isSecretObject(object) && isLastingHook(object));
  for (const object of uniq(places.map((place) => place.object)).filter(matters)) {
    const names = uniq(places.filter((place) => place.object === object).map(({ name }) => name));
    recorder.warn(`the chart draws ${someOf(names)} anew at each render, so a later sync changes that`, REMEDY, object);
  }
}

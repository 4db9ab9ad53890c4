// What a chart draws at random differs between renders of the same command.
import { groupBy } from 'lodash-es';
import { objectKey } from '../kubernetes/object-key.ts';
import type { KubeObject } from '../manifest/object.ts';
import { BASE64, toBytes } from './encodings.ts';
import { placesOf, type Place } from './places.ts';

export interface DrawnPlace extends Place {
  /** Its bytes in each render, the first render's first. */
  readonly samples: readonly string[];
}

/** The strings of the first render that another has otherwise. All renders must have had the same fixes. */
export function drawnPlaces(first: readonly KubeObject[], others: readonly (readonly KubeObject[])[]): DrawnPlace[] {
  const twinsByRender = others.map((other) => twinsIn(other, first));
  return first.flatMap((object) => {
    const twins = twinsByRender.map((twinOf) => twinOf.get(object) ?? object);
    if (twins.every(({ document }) => document.body === object.document.body)) return [];
    return [...placesOf(object).values()].flatMap((place) => {
      const samples = [place.text, ...twins.map((twin) => sampleIn(twin, place))];
      return samples.some((sample) => sample !== place.text) ? [{ ...place, samples }] : [];
    });
  });
}

function sampleIn(twin: KubeObject, { path, text, isEncoded }: Place): string {
  const written = twin.string(path);
  return written === undefined ? text : (isEncoded ? BASE64.decode : toBytes)(written);
}

/** An object whose name is drawn is known by its kind, its template and its position there. */
function twinsIn(other: readonly KubeObject[], first: readonly KubeObject[]): Map<KubeObject, KubeObject | undefined> {
  const keysIn = (render: readonly KubeObject[]): Set<string> => new Set(render.map(({ id }) => objectKey(id)));
  const [firstKeys, otherKeys] = [keysIn(first), keysIn(other)];
  const keyOf = ({ id, groupKind, source }: KubeObject): string =>
    firstKeys.has(objectKey(id)) && otherKeys.has(objectKey(id)) ? objectKey(id) : `${groupKind}\0${source}`;
  const waiting = groupBy(other, keyOf);
  return new Map(first.map((object) => [object, waiting[keyOf(object)]?.shift()]));
}

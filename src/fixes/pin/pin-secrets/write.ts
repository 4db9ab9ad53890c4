// Puts the values that stay into the objects. No finding holds a value, since a copy outside a Secret is as secret.
import { uniq } from 'lodash-es';
import { someOf } from '../../../findings/words.ts';
import { SET_BY_HAND } from '../../../kubernetes/annotations.ts';
import { BASE64, fromBytes, isBinary } from '../../../secrets/encodings.ts';
import type { Resource } from '../../resource.ts';
import type { HeldBack } from '../pin.ts';
import type { Spot } from './spot.ts';
import { isKeyOfSecret, nameOfPlace, type Weighing } from './weighing.ts';

export function writeSpots(resources: readonly Resource[], weighing: Weighing): HeldBack[] {
  const spotsOf = new Map<unknown, Spot[]>();
  for (const spot of weighing.spots) spotsOf.set(spot.place.object, [...(spotsOf.get(spot.place.object) ?? []), spot]);
  return resources.flatMap((resource) => {
    const { object } = resource;
    const spots = spotsOf.get(object) ?? [];
    for (const place of weighing.strays.filter((each) => each.object === object)) {
      const message = `${nameOfPlace(place)} has the chart's new draw, since the value that stays was set by hand and is not copied out of its Secret`;
      resource.warn(undefined, message, 'Give the value to the chart in its values, if both must agree.');
    }
    const changed = spots.filter(({ text, place }) => text !== place.text);
    if (changed.length === 0) return [];
    for (const spot of changed) write(spot);
    const byHand = spots.filter(({ holdsPrivate, place }) => holdsPrivate && isKeyOfSecret(place));
    const names = (all: readonly Spot[]): string[] => uniq(all.map(({ place }) => place.name));
    if (byHand.length > 0) object.set(['metadata', 'annotations', SET_BY_HAND], names(byHand).sort().join(','));
    const keys = changed.filter(({ place, text, old }) => isKeyOfSecret(place) && isAsItWas(text, old));
    const why = keys.length > 0 ? `keeps the value of ${someOf(names(keys))}` : 'follows the values that stay';
    resource.note(why);
    return keys.length > 0 ? { id: weighing.facts.place(object), why } : [];
  });
}

/** A longer text may have changed around the value that stays. */
function isAsItWas(text: string, old: Spot['old']): boolean {
  return old !== undefined && (text === old.text || /\s|\$2|:\/\//.test(text));
}

function write({ place, text }: Spot): void {
  const { object, path, name, isEncoded } = place;
  if (isEncoded) object.set(path, BASE64.encode(text));
  else if (!isKeyOfSecret(place) || !isBinary(text)) object.set(path, fromBytes(text));
  else {
    object.delete(path);
    object.set(['data', name], BASE64.encode(text));
  }
}

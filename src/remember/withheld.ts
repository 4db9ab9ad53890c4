// An option that may hold a Secret's data is printed as a stand-in, which the release that remembers it fills in again.
import { mapValues } from 'lodash-es';
import type { Layer, Options } from '../config/options.ts';
import type { OptionName } from '../config/schema.ts';
import { isStandIn, standInFor } from '../config/stand-in.ts';
import type { Value } from '../yaml/value.ts';
import { nameOfItem } from './changes.ts';
import { mayHoldSecret } from './secrecy.ts';

/** An option's items as they may be printed. */
export function shownItems(options: Options, name: OptionName): Value[] {
  const seen = new Map<string, number>();
  return options.itemsOf(name).map(({ given }) => {
    if (!mayHoldSecret(given)) return given;
    const standIn = standInFor(nameOfItem(name, given));
    const place = (seen.get(standIn) ?? 0) + 1;
    seen.set(standIn, place);
    return place > 1 ? `${standIn} (${place})` : standIn;
  });
}

export function hasStandIn({ given }: Layer): boolean {
  return Object.values(given).flat().some(isStandIn);
}

/** The layer with each stand-in that `remembered` knows filled in. */
export function filledIn(layer: Layer, remembered: Options): Layer {
  if (!hasStandIn(layer)) return layer;
  const given = mapValues(layer.given, (value, key) => {
    const name = key as OptionName;
    const fill = (item: unknown): unknown =>
      isStandIn(item)
        ? (remembered.itemsOf(name)[shownItems(remembered, name).indexOf(item as string)]?.given ?? item)
        : item;
    return Array.isArray(value) ? value.map(fill) : fill(value);
  });
  return { ...layer, given };
}

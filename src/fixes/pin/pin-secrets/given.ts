// The values that a render was given, which are not drawn.
import { layersOf, toBytes } from '../../../secrets/encodings.ts';
import { isFields, type Value } from '../../../yaml/value.ts';
import type { ChartInput } from '../pin.ts';

export interface GivenValue {
  /** Its own key. */
  readonly name: string;
  readonly text: string;
}

export function givenValues(chart: ChartInput | undefined): GivenValue[] {
  const leaves = (value: Value, name: string): GivenValue[] => {
    if (Array.isArray(value)) return value.flatMap((item) => leaves(item, name));
    if (isFields(value)) return Object.entries(value).flatMap(([key, field]) => leaves(field, key));
    return value === null || typeof value === 'boolean' ? [] : [{ name, text: toBytes(String(value)) }];
  };
  return chart ? leaves([chart.config, chart.defaults], '') : [];
}

/** Says whether a text stands in one of the values, as it is or in base64. */
export function givenFinder(charts: readonly ChartInput[]): (text: string) => boolean {
  const all = charts
    .flatMap(givenValues)
    .flatMap(({ text }) => layersOf(text))
    .join('\0');
  return (text) => layersOf(text).some((layer) => all.includes(layer.trim()));
}

// Options come in layers: a command's defaults, config files, flags. A release's record and an Application add theirs.
import { resolve } from 'node:path';
import { get, isEmpty } from 'lodash-es';
import { UsageFailure } from '../findings/failure.ts';
import { formatPath, type Path } from '../findings/path.ts';
import { isFields, type Value } from '../yaml/value.ts';
import { checkLayer } from './check-layer.ts';
import { EMBEDDED_ROOT, embeddedFiles, isEmbedded } from './embedded.ts';
import { flagText } from './keys.ts';
import type { Item, Layer } from './layer.ts';
import { defaultsOf } from './merge-defaults.ts';
import { merge, type Share } from './merge.ts';
import { OPTION_ROWS, OPTION_TABLE, type Config, type OptionName, type OptionRow } from './schema.ts';

export type { Item, Layer } from './layer.ts';

/** The layers, checked and merged. */
export interface Options {
  readonly config: Config;
  /** The last layer that gave an option. */
  layerOf(name: OptionName): Layer | undefined;
  itemsOf(name: OptionName): readonly Item[];
  /** The file and line that gave an option, or a part of it. In a map, the path starts with a key or an item's text. */
  locate(name: OptionName, path?: Path): string | undefined;
}

/** The last value of each key, unchecked. */
export function givenIn(layers: readonly Layer[]): Record<string, unknown> {
  return Object.fromEntries(layers.flatMap(({ given }) => Object.entries(given)));
}

export function isGiven(value: unknown): boolean {
  return value !== undefined && !(Array.isArray(value) && value.length === 0);
}

export function optionsOf(layers: readonly Layer[]): Options {
  const checked = layers.map((layer) => ({ layer, config: checkLayer(layer) }));
  // A config file that names a program gives its arguments too, or none.
  const program = checked.findLastIndex(({ layer, config }) => layer.isConfig && config.then !== undefined);
  const sharesOf = (name: OptionName): Share[] =>
    checked
      .slice(name === 'then-arg' ? Math.max(program, 0) : 0)
      .filter(({ config }) => config[name] !== undefined)
      .map(({ layer, config }) => ({ layer, items: itemsIn(layer, name, config[name] as Value) }));
  const given = OPTION_ROWS.filter(([name]) => sharesOf(name).length > 0);
  const merged = new Map(given.map(([name]) => [name, merge(name, sharesOf(name))]));
  const itemsOf = (name: OptionName): readonly Item[] => merged.get(name) ?? [];
  const valueOf = ([name, { many }]: [OptionName, OptionRow]): [OptionName, unknown] => {
    const values = itemsOf(name).map((item) => item.given);
    return [name, many ? values : values[0]];
  };
  return {
    config: Object.fromEntries(given.map(valueOf)),
    layerOf: (name) => sharesOf(name).at(-1)?.layer,
    itemsOf,
    locate: (name, path = []) =>
      name === 'pod-defaults' ? locateDefault(sharesOf(name), path) : locateItem(itemsOf(name), path),
  };
}

function itemsIn(layer: Layer, name: OptionName, checked: Value): Item[] {
  const { many, names }: OptionRow = OPTION_TABLE[name];
  const raw = layer.given[name];
  const keys = isFields(raw) && (OPTION_TABLE[name] as OptionRow).isMap ? Object.keys(raw) : undefined;
  return (many ? (checked as Value[]) : [checked]).map((given, index): Item => {
    const at = [name, ...(keys?.slice(index, index + 1) ?? (Array.isArray(raw) ? [index] : []))];
    if (!many || !isEmbedded(given)) {
      const { files, folder = '.' } = layer;
      return { value: given, given, layer, files, folder, locate: (path = []) => layer.locate?.([...at, ...path]) };
    }
    const folder = resolve(EMBEDDED_ROOT, given.folder ?? '.');
    return {
      value: names ? resolve(folder, given.value as string) : given.value,
      given,
      layer,
      files: embeddedFiles(given.files),
      folder,
      locate: (path = []) => layer.locate?.([...at, 'value', ...path]),
    };
  });
}

function locateItem(items: readonly Item[], [key]: Path): string | undefined {
  const isMeant = ({ value }: Item): boolean => `${flagText(value)}=`.startsWith(`${key}=`);
  return (items.findLast(isMeant) ?? items.at(-1))?.locate();
}

/** A merged list has other indexes than its parts, so the search ends at the list. */
function locateDefault(shares: readonly Share[], path: Path): string | undefined {
  const items = shares.flatMap((share) => share.items);
  const has =
    (steps: Path) =>
    (item: Item): boolean =>
      get(defaultsOf(item.value), steps) !== undefined;
  const list = path.slice(
    0,
    [...path, 0].findIndex((step) => typeof step === 'number'),
  );
  const unread = items.find(({ value }) => !defaultsOf(value));
  return (unread ?? items.findLast(has(path)) ?? items.findLast(has(list)) ?? items.at(-1))?.locate(path);
}

/** A null takes out what a layer below gave. With none below, it is a value that was forgotten. */
export function refuseNulls(layers: readonly Layer[]): void {
  const lowest = layers.find(({ isDefault, isConfig, given }) => !isDefault && (isConfig ?? !isEmpty(given)));
  for (const [name, { isMap }] of OPTION_ROWS) {
    const given = lowest?.given[name] as Value | undefined;
    const path = nullIn(isMap ? given : name === 'pod-defaults' && given ? defaultsOf(given) : undefined);
    if (!path) continue;
    const location = lowest?.locate?.([name, ...path]);
    const remedy = isMap
      ? 'For an empty value, write "". A null only takes out what an earlier config file gave.'
      : 'A default only fills in. To remove a field of the chart, use a --patch.';
    throw new UsageFailure(`${location ? '' : '--'}${name} has no value for ${formatPath(path)}`, remedy, { location });
  }
}

function nullIn(value: Value | undefined): Path | undefined {
  for (const [key, field] of Object.entries(isFields(value) ? value : {})) {
    const rest = field === null ? [] : nullIn(field);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

// From a run's layers to a release's record, and back.
import { isEmpty, omit, partition } from 'lodash-es';
import { checkLayer } from '../config/check-layer.ts';
import { optionKeyOf } from '../config/keys.ts';
import { withRemovals } from '../config/merge-defaults.ts';
import { isGiven, optionsOf, type Layer, type Options } from '../config/options.ts';
import { OPTION_TABLE, type OptionName, type OptionRow } from '../config/schema.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
import { embed } from './embed.ts';
import {
  recordedLayersOf,
  MUST_BE_REPEATED,
  parseRecord,
  REMEMBERED,
  type Half,
  type Opened,
  type Remembered,
} from './format.ts';

const OFF_BY_DEFAULT = ['drop-namespace', 'upgrade-apis', 'protect'] as const;

/** Fails for a record that is damaged, or of a later version. `origin` is what messages call it. */
export function readRecord(text: Buffer, origin: string): Opened {
  const { remembered, ignored, isCurrent } = parseRecord(text, origin);
  const layers = recordedLayersOf(remembered, origin);
  for (const layer of layers) checkLayer(layer);
  if (isCurrent) return { remembered, ignored };
  // Read again, each item keeps only the files that it needs, and so compares equal to the same item from disk.
  return { remembered: { ...remembered, config: recordOf(layers, undefined).config }, ignored };
}

/** The config files must lie under the flags. */
export function recordOf(layers: readonly Layer[], release: string | undefined): Remembered {
  const given = layers.filter(({ isDefault }) => !isDefault);
  const [ofConfig, ofFlags] = partition(given, ({ isConfig }) => isConfig);
  const [config, flags, merged] = [optionsOf(ofConfig), optionsOf(ofFlags), optionsOf(given)];
  const lower = halfOf(config, release);
  const upper = halfOf(flags, release);
  // What the flags take out is kept only while config files give it, so that it hides nothing from a later policy.
  for (const name of REMEMBERED.filter((each) => flags.config[each] !== undefined && each in lower.options)) {
    const [below, own] = [lower.options[name], upper.options[name]];
    const { isMap, many }: OptionRow = OPTION_TABLE[name];
    if (isFields(below)) {
      const result = merged.config[name] as Fields;
      upper.options[name] = withRemovals(isFields(own) ? own : {}, below, result);
    } else if (many) {
      const items = [...((own ?? []) as Value[]), ...(isMap ? removalsOf(name, config, merged) : [])];
      if (!isMap || items.length > 0) upper.options[name] = items;
    }
  }
  for (const name of OFF_BY_DEFAULT)
    if (upper.options[name] === false && lower.options[name] !== true) upper.options = omit(upper.options, name);
  // A path for the CRDs is not kept, but they must not come back into the release for want of it.
  const writesCrds = ({ config: each }: Options): boolean => (each['crds-out'] ?? each['crds-chart']) !== undefined;
  if (merged.config.crds === undefined && writesCrds(merged)) (writesCrds(flags) ? upper : lower).options.crds = 'omit';
  return { config: lower, flags: upper };
}

function halfOf(options: Options, release: string | undefined): Half {
  const entries = REMEMBERED.flatMap((name): [string, Value][] => {
    const items = options.itemsOf(name).map((item) => embed(name, item, release));
    const { many }: OptionRow = OPTION_TABLE[name];
    const value = many ? items : items[0];
    return value === undefined || (typeof value === 'object' && isEmpty(value)) ? [] : [[name, value]];
  });
  return {
    options: Object.fromEntries(entries),
    used: MUST_BE_REPEATED.filter((name) => isGiven(options.config[name])),
  };
}

function removalsOf(name: OptionName, lower: Options, merged: Options): string[] {
  const keysIn = (options: Options): string[] => options.itemsOf(name).map(({ value }) => optionKeyOf(name, value));
  const kept = new Set(keysIn(merged));
  return [...new Set(keysIn(lower))].filter((key) => !kept.has(key)).map((key) => `${key}-`);
}

export function isEmptyRecord({ config, flags }: Remembered): boolean {
  return [config, flags].every(({ options, used }) => isEmpty(options) && used.length === 0);
}

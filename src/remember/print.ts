// A release's options as one config file.
import { optionsOf } from '../config/options.ts';
import { OPTION_TABLE, type OptionName, type OptionRow } from '../config/schema.ts';
import { isStandIn } from '../config/stand-in.ts';
import { Writer } from '../yaml/edit/write.ts';
import { readableScalarOf } from '../yaml/scalar.ts';
import { nodeOf, type Value } from '../yaml/value.ts';
import { recordedLayersOf, REMEMBERED, usedIn, type Remembered } from './format.ts';
import { shownItems } from './withheld.ts';

export interface Printed {
  readonly text: string;
  /** What the file lacks to give the same manifests. */
  readonly gaps: readonly string[];
}

/** `heading` becomes a comment. */
export function printRecord(remembered: Remembered, heading: string): Printed {
  const options = optionsOf(recordedLayersOf(remembered));
  const given = REMEMBERED.map((name) => [name, shownItems(options, name)] as const).filter(
    ([, items]) => items.length,
  );
  const used = usedIn(remembered);
  const gaps = [
    ...used.map((name) => `The release was also made with --${name}, which it cannot remember. Give that again.`),
    ...(given.some(([, items]) => items.some(isStandIn))
      ? [`What is marked "(hidden)" may hold a Secret's data. An upgrade of this release fills it in.`]
      : []),
  ];
  const config = Object.fromEntries(given.map(([name, items]) => [name, valueOf(name, items)]));
  const comments = [heading, ...gaps].map((line) => `# ${line}\n`).join('');
  return { text: comments + new Writer(false).document(nodeOf(config, readableScalarOf)), gaps };
}

function valueOf(name: OptionName, items: Value[]): Value {
  const { many, isMap }: OptionRow = OPTION_TABLE[name];
  if (!many) return items[0] ?? null;
  // A map would put keys that are numbers first, and so change the order of the output.
  const pairs = items.flatMap((item) => (typeof item === 'string' && /^(?!\d+=)[^=]+=/.test(item) ? [item] : []));
  if (!isMap || pairs.length < items.length) return items;
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
}

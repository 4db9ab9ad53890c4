// What a run says about the options that it took from the release, and about those that it changes.
import { intersection } from 'lodash-es';
import { checkLayer } from '../config/check-layer.ts';
import { isRemoval, optionKeyOf } from '../config/keys.ts';
import { optionsOf, type Item, type Layer, type Options } from '../config/options.ts';
import { OPTION_ROWS, type OptionName } from '../config/schema.ts';
import type { Findings } from '../findings/recorder.ts';
import { optionLinesOf, type OptionChanges } from './changes.ts';
import { READ_FILES } from './embed.ts';
import type { Found } from './history.ts';

/** Where the notes and the warnings go. */
export interface Audience {
  readonly findings: Findings;
  readonly messages: { note(text: string): void };
}

export function noteChanges({ added, dropped }: OptionChanges, { messages }: Audience): void {
  if (added.length > 0) messages.note(`options added: ${added.join(', ')}`);
  if (dropped.length > 0) messages.note(`options dropped: ${dropped.join(', ')}`);
}

export function noteReuse(names: readonly OptionName[], { revision, lostIn }: Found, { messages }: Audience): void {
  const flags = OPTION_ROWS.flatMap(([name]) => (names.includes(name) ? `--${name}` : [])).join(', ');
  if (flags === '') return;
  messages.note(
    lostIn === undefined
      ? `reused from revision ${revision}: ${flags}`
      : `revision ${lostIn} has lost the options, as after a plain "helm upgrade". Recovered from revision ${revision}: ${flags}`,
  );
}

/** A flag from long ago may be why a new line of the policy has no effect. */
export function noteOverruled(
  files: readonly Layer[],
  oldFlags: Layer,
  options: Options,
  { messages }: Audience,
): void {
  const contentsOf = (each: Options): Set<string> => new Set(optionLinesOf(each).map(({ content }) => content));
  const [underOldFlags, final] = [contentsOf(optionsOf([...files, oldFlags])), contentsOf(options)];
  const lost = optionLinesOf(optionsOf(files)).filter(
    ({ content }) => !underOldFlags.has(content) && !final.has(content),
  );
  if (lost.length > 0)
    messages.note(`flags that the release remembers overrule the config's ${lost.map(({ text }) => text).join(', ')}`);
}

/** `KEY-` may have been meant for a label of the chart's own, and a null may be a value that was forgotten. */
export function noteIdleRemovals(layer: Layer, below: readonly Layer[], { messages }: Audience): void {
  for (const [name] of OPTION_ROWS.filter(([each, { isMap }]) => isMap && each in layer.given)) {
    for (const text of (checkLayer(layer)[name] as string[]).filter(isRemoval)) {
      const isMeant = ({ value }: Item): boolean => optionKeyOf(name, value) === optionKeyOf(name, text);
      if (!optionsOf(below).itemsOf(name).some(isMeant))
        messages.note(`--${name} ${text} takes nothing out: the options have no such key, and the chart's own stay`);
    }
  }
}

/** A remedy that says "correct it" cannot be followed where the release holds the option. */
export function advise(ofConfig: readonly OptionName[], ofFlags: readonly OptionName[], { findings }: Audience): void {
  const steps: Record<string, readonly OptionName[]> = { 'apply-patches': READ_FILES, 'replace-images': ['image'] };
  for (const [step, names] of Object.entries(steps)) {
    const sentences = intersection(names, ofFlags).map(
      (name) =>
        `The release remembers --${name}. To replace it, give --${name} again; to drop it, give --${name} ${name === 'image' ? 'NAME-' : "'[]'"}.`,
    );
    const inConfig = intersection(names, ofConfig).join(' and ');
    if (inConfig !== '') {
      sentences.push(
        `The release remembers ${inConfig} from a config file. To replace or drop one, correct that file and give it with --config.`,
        '"helm fixup options RELEASE" prints such a file.',
      );
    }
    if (sentences.length > 0) findings.advice.set(step, sentences.join(' '));
  }
}

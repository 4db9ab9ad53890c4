// The remembered options as lines for people, and the lines that one record has and another lacks.
import { differenceBy } from 'lodash-es';
import { isEmbedded } from '../config/embedded.ts';
import { flagText, optionKeyOf } from '../config/keys.ts';
import { optionsOf, type Options } from '../config/options.ts';
import type { OptionName } from '../config/schema.ts';
import { formatPath, type Path } from '../findings/path.ts';
import { someOf } from '../findings/words.ts';
import { ITEM_KEYS } from '../kubernetes/pod-lists.ts';
import { HIDDEN } from '../secrets/shown.ts';
import { toJson } from '../yaml/edit/write.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
import { READ_FILES } from './embed.ts';
import { recordedLayersOf, REMEMBERED, usedIn, type Remembered } from './format.ts';
import { documentsIn, mayHoldSecret } from './secrecy.ts';

/** Each is a flag with its value, or with a short name for it. */
export interface OptionChanges {
  readonly added: readonly string[];
  readonly dropped: readonly string[];
}

export interface Line {
  /** It holds no Secret's data. */
  readonly text: string;
  /** Equal for two that do the same. */
  readonly content: string;
}

export function changesBetween(before: Remembered, after: Remembered): OptionChanges {
  const [old, next] = [linesOfRecord(before), linesOfRecord(after)];
  const [added, dropped] = [differenceBy(next, old, 'content'), differenceBy(old, next, 'content')];
  const textsOf = (lines: Line[], others: Line[], mark: string): string[] =>
    lines.map(({ text }) => (others.some((other) => other.text === text) ? `${text} (${mark})` : text));
  return { added: textsOf(added, dropped, 'new'), dropped: textsOf(dropped, added, 'old') };
}

function linesOfRecord(remembered: Remembered): Line[] {
  const used = usedIn(remembered).map((name) => `--${name}`);
  return [...optionLinesOf(optionsOf(recordedLayersOf(remembered))), ...used.map((text) => ({ text, content: text }))];
}

export function optionLinesOf(options: Options): Line[] {
  return REMEMBERED.flatMap((name) => options.itemsOf(name).flatMap(({ given }) => linesOfItem(name, given)));
}

function linesOfItem(name: OptionName, given: Value): Line[] {
  if (typeof given === 'boolean') return [{ text: `--${name}${given ? '' : '=false'}`, content: `${name} ${given}` }];
  if (name === 'pod-defaults') return linesOfDefaults(given, []);
  if (READ_FILES.includes(name)) {
    // A file's path changes with the folder that the command is run in.
    const { value, files } = isEmbedded(given) ? given : { value: given, files: {} };
    const content = toJson([name, name === 'patch' ? value : null, ...Object.values(files).sort()]);
    return [{ text: `--${name} ${nameOfItem(name, given)}`, content }];
  }
  const text = mayHoldSecret(given) ? `${nameOfItem(name, given)}=${HIDDEN}` : flagText(given);
  const mark = isFields(given) && given.optional ? ' (optional)' : '';
  return [{ text: `--${name} ${text}${mark}`, content: `${name} ${flagText(given)}${mark}` }];
}

/** A few words that tell an item from its fellows, and hold nothing of its data. */
export function nameOfItem(name: OptionName, given: Value): string {
  const value = isEmbedded(given) ? given.value : given;
  if (name === 'pod-defaults') return name;
  if (name !== 'patch') return READ_FILES.includes(name) ? flagText(value) : optionKeyOf(name, value);
  const patches = (typeof value === 'string' ? documentsIn(value) : [value]).flat();
  return `of ${someOf(patches.filter(isFields).map(aimOf)) || 'nothing'}`;
}

function aimOf(patch: Fields): string {
  const word = (value: Value | undefined): string => (typeof value === 'string' ? value : '*');
  const { target, metadata, kind, path, patch: inner } = patch;
  if (isFields(target)) return `${word(target.kind)}/${word(target.name)}`;
  if (isFields(metadata)) return `${word(kind)}/${word(metadata.name)}`;
  const [first] = typeof inner === 'string' ? documentsIn(inner) : [inner];
  return isFields(first) ? aimOf(first) : word(path);
}

/** One line for each value. A list's entry goes by its name, so that its place does not count. */
function linesOfDefaults(value: Value, path: Path): Line[] {
  const list = String(path.at(-1));
  if (isFields(value)) return Object.entries(value).flatMap(([key, field]) => linesOfDefaults(field, [...path, key]));
  if (!Array.isArray(value) || !ITEM_KEYS.has(list)) return [lineOfDefault(path, value, value)];
  return value.flatMap((entry) => {
    const { name, ...rest } = isFields(entry) ? entry : {};
    if (typeof name !== 'string') return lineOfDefault(path, entry, entry);
    const lines = /ontainers$/.test(list) ? linesOfDefaults(rest, [...path, name]) : [];
    // A variable's value may be a password.
    return lines.length > 0 ? lines : lineOfDefault(path, entry, name);
  });
}

function lineOfDefault(path: Path, value: Value, shown: Value): Line {
  const text = mayHoldSecret(shown) ? HIDDEN : typeof shown === 'string' ? shown : toJson(shown);
  return { text: `--pod-defaults ${formatPath(path)}: ${text}`, content: toJson([[...path], value]) };
}

// The record of a release's options. Releases keep it for years: docs/reference.md describes the format.
import { mapValues, pick, pickBy } from 'lodash-es';
import * as v from 'valibot';
import { embeddedFiles } from '../config/embedded.ts';
import { FLAG_ROWS } from '../config/flags.ts';
import type { Layer } from '../config/options.ts';
import { EDITING_OPTIONS, type OptionName } from '../config/schema.ts';
import { Failure } from '../findings/failure.ts';
import { readData } from '../yaml/data.ts';
import { toJson } from '../yaml/edit/write.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';

const FORMAT_VERSION = 2;
/** Of the Secret that holds the record. */
export const RECORD_TYPE = 'helm-fixup/options';

export const START_AFRESH = 'Give all the options again, with --reset-options.';
const NEWER = `Use the helm-fixup that wrote them, or a later one. Or: ${START_AFRESH}`;

/** They name a program or a source, so only the fact that they were used is kept. */
export const MUST_BE_REPEATED = ['then', 'crds-from'] as const;

/** Programs, paths, the cluster, consent to a loss, and how one run reports are for that run alone. */
export const REMEMBERED: readonly OptionName[] = [
  'move',
  'drop-namespace',
  'upgrade-apis',
  'conform',
  'scope',
  'strip-annotation',
  'keep-annotation',
  'skip',
  ...EDITING_OPTIONS,
  'except',
  'drop',
  'crds',
  'protect',
  'pin',
  'accept',
];

/** What config files gave, or what flags gave. */
export type Half = {
  /** As in a config file, where a patch carries its files. */
  options: Fields;
  used: (typeof MUST_BE_REPEATED)[number][];
};

export type Remembered = { config: Half; flags: Half };

export const NOTHING: Remembered = { config: { options: {}, used: [] }, flags: { options: {}, used: [] } };

const USED = v.array(v.picklist(MUST_BE_REPEATED));
const HALF = v.object({ options: v.custom<Fields>(isFields), used: USED });
const FORMAT_2 = v.object({ version: v.literal(2), config: HALF, flags: HALF });

/** In format 1, all the items of an option share its files. They are in base64, and a folder is null. */
const ENTRY = v.pipe(
  v.object({
    value: v.custom<Value>(() => true),
    folder: v.optional(v.string(), '.'),
    files: v.optional(v.record(v.string(), v.nullable(v.string()))),
  }),
  v.transform(({ value, folder, files }): Value => {
    if (!files || !Array.isArray(value)) return value;
    const contents = pickBy(files, (content): content is string => content !== null);
    const texts = mapValues(contents, (content) => Buffer.from(content, 'base64').toString());
    return value.map((item) => ({ value: item, folder, files: texts }));
  }),
);

/** It does not tell where --then came from, so a new config file must not be enough to drop it. */
const FORMAT_1 = v.pipe(
  v.object({ version: v.literal(1), options: v.record(v.string(), ENTRY), used: USED }),
  v.transform(({ version, options, used }) => ({
    version,
    config: { options, used: [] },
    flags: { options: {}, used },
  })),
);

export function usedIn({ config, flags }: Remembered): Half['used'] {
  return [...new Set([...config.used, ...flags.used])];
}

export function writeRecord(remembered: Remembered): string {
  return toJson({ version: FORMAT_VERSION, ...remembered });
}

export interface Opened {
  readonly remembered: Remembered;
  /** The options that it names and may not. */
  readonly ignored: readonly string[];
}

/** `origin` is what messages call the record. */
export function parseRecord(text: Buffer, origin: string): Opened & { isCurrent: boolean } {
  const { config, flags, version } = parse(text, origin);
  const names = Object.keys({ ...config.options, ...flags.options });
  const unknown = names.find((name) => !FLAG_ROWS.some(([known]) => known === name));
  if (unknown) throw new Failure(`${origin} hold an option that this version lacks: ${unknown}`, NEWER);
  const allowed = ({ options, used }: Half): Half => ({ options: pick(options, REMEMBERED), used });
  return {
    remembered: { config: allowed(config), flags: allowed(flags) },
    ignored: names.filter((name) => !REMEMBERED.includes(name as OptionName)),
    isCurrent: version === FORMAT_VERSION,
  };
}

function parse(text: Buffer, origin: string): Remembered & { version: number } {
  let data: Value | undefined;
  try {
    // Not JSON.parse, which would round a 64-bit number in a patch.
    [data] = readData(text, origin);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  const version = isFields(data) ? data.version : undefined;
  if (typeof version === 'number' && version > FORMAT_VERSION)
    throw new Failure(`${origin} are in format ${version}, and this version reads format ${FORMAT_VERSION}`, NEWER);
  const result = v.safeParse(v.union([FORMAT_2, FORMAT_1]), data);
  if (!result.success) throw new Failure(`${origin} are damaged`, START_AFRESH);
  return result.output;
}

/** They read no file of this machine. */
export function recordedLayersOf({ config, flags }: Remembered, origin = 'the remembered options'): [Layer, Layer] {
  const shared = { files: embeddedFiles({}), locate: (): string => origin };
  return [
    { ...shared, given: config.options, isConfig: true },
    { ...shared, given: flags.options },
  ];
}

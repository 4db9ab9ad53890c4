// The record of a release's options. Releases keep it for years: docs/remember.md describes the format.
import { resolve } from 'node:path';
import { isEmpty } from 'lodash-es';
import * as v from 'valibot';
import { Failure } from '../../findings/failure.ts';
import { readData } from '../../yaml/data.ts';
import { toJson } from '../../yaml/edit/write.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';
import { FLAG_ROWS } from '../flags.ts';
import type { Layer, Options } from '../options.ts';
import { EDITING_OPTIONS, optionRow, type Config, type OptionName } from '../schema.ts';
import { filesOfSnapshot, START_AFRESH, WatchedFiles } from './snapshot.ts';

const FORMAT_VERSION = 1;

/** They name a program or a source, so only the fact that they were used is kept. */
export const MUST_BE_REPEATED = ['then', 'crds-from'] as const;

/** What shapes the manifests. Programs, paths, the cluster and how one run reports are for that run alone. */
const REMEMBERED: readonly OptionName[] = [
  'move',
  'drop-namespace',
  'upgrade-apis',
  'conform',
  'scope',
  'strip-annotation',
  'keep-annotation',
  'skip',
  ...EDITING_OPTIONS,
  'drop',
  'crds',
  'protect',
];

const ENTRY = v.object({
  value: v.unknown(),
  /** Where a relative path inside the value starts. */
  folder: v.optional(v.string()),
  files: v.optional(v.record(v.string(), v.nullable(v.string()))),
});

const RECORD = v.object({
  version: v.literal(FORMAT_VERSION),
  options: v.record(v.string(), ENTRY),
  used: v.array(v.picklist(MUST_BE_REPEATED)),
});

type Entry = v.InferOutput<typeof ENTRY>;

export interface Remembered {
  /** One for each option, with its own files. */
  readonly layers: readonly Layer[];
  readonly used: readonly (typeof MUST_BE_REPEATED)[number][];
  /** Options that the record names and may not. */
  readonly ignored: readonly string[];
}

/** `origin` is what messages call the record. */
export function readRecord(text: Buffer, origin: string): Remembered {
  const record = parse(text, origin);
  const entries = Object.entries(record.options);
  const isRemembered = (name: string): boolean => (REMEMBERED as readonly string[]).includes(name);
  const unknown = entries.find(([name]) => !FLAG_ROWS.some(([known]) => known === name));
  if (unknown) throw new Failure(`${origin} hold an option that this version lacks: ${unknown[0]}`, NEWER);
  const layerOf = ([name, { value, folder, files = {} }]: [string, Entry]): Layer => ({
    given: { [name]: value },
    files: filesOfSnapshot(files),
    folder,
    locate: () => origin,
  });
  return {
    layers: entries.filter(([name]) => isRemembered(name)).map(layerOf),
    used: record.used,
    ignored: entries.map(([name]) => name).filter((name) => !isRemembered(name)),
  };
}

const NEWER = `Use the helm-fixup that wrote them, or a later one. Or: ${START_AFRESH}`;

function parse(text: Buffer, origin: string): v.InferOutput<typeof RECORD> {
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
  const result = v.safeParse(RECORD, data);
  if (!result.success) throw new Failure(`${origin} are damaged`, START_AFRESH);
  return result.output;
}

/** Options whose files are noted as they are read, so that the record can hold them. */
export class WatchedOptions implements Options {
  readonly config: Config;
  private readonly watched = new Map<OptionName, WatchedFiles>();

  constructor(private readonly options: Options) {
    this.config = options.config;
  }

  layerOf(name: OptionName): Layer | undefined {
    const layer = this.options.layerOf(name);
    if (!layer) return undefined;
    const files = this.watched.get(name) ?? new WatchedFiles(layer.files);
    this.watched.set(name, files);
    return { ...layer, files };
  }

  /** To be called once the files have been read. Undefined where there is nothing to remember. */
  record(): string | undefined {
    // A path for the CRDs is not kept, but they must not come back into the release for want of it.
    const crds = this.config.crds ?? ((this.config['crds-out'] ?? this.config['crds-chart']) && 'omit');
    const config: Config = { ...this.config, crds: crds || undefined };
    const given = REMEMBERED.filter((name) => isGiven(config[name]) && !this.options.layerOf(name)?.isDefault);
    const options = Object.fromEntries(given.map((name) => [name, this.entryOf(name, config[name] as Value)]));
    const used = MUST_BE_REPEATED.filter((name) => isGiven(config[name]));
    return isEmpty(options) && used.length === 0 ? undefined : toJson({ version: FORMAT_VERSION, options, used });
  }

  private entryOf(name: OptionName, value: Value): Fields {
    const namesPaths = optionRow(name)?.names === 'path';
    const folder = resolve(this.options.layerOf(name)?.folder ?? '.');
    const snapshot = this.watched.get(name)?.snapshot(namesPaths ? [] : [folder], namesPaths ? [] : [toJson(value)]);
    if (!snapshot) return { value };
    const { files, placeOf } = snapshot;
    return namesPaths ? { value: (value as string[]).map(placeOf), files } : { value, folder: placeOf(folder), files };
  }
}

export function isGiven(value: unknown): boolean {
  return value !== undefined && !(Array.isArray(value) && value.length === 0);
}

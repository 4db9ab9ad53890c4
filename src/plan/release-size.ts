// A release must fit into one Secret or ConfigMap, as gzipped JSON in base64.
import { gzipSync } from 'node:zlib';
import { partition } from 'lodash-es';
import { Refused } from '../findings/refusal.ts';
import { count } from '../findings/words.ts';
import { isHook } from '../kubernetes/annotations.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { KubeObject } from '../manifest/object.ts';
import { toJson } from '../yaml/edit/write.ts';
import type { Fields } from '../yaml/value.ts';
import type { Step } from './steps.ts';

type Files = ReadonlyMap<string, Buffer>;

/** What a release stores beside its manifests. */
export interface Baggage {
  readonly values: Fields;
  readonly config: Fields;
  readonly notes: string;
  readonly files: Files;
}

export interface Sized {
  readonly files: Files;
  readonly objects: readonly KubeObject[];
  /** Those that must be applied apart. */
  readonly crds: readonly KubeObject[];
  readonly told: readonly Step[];
}

/** 1 MiB, less what Helm adds and what its gzip may differ by. */
const ROOM = 1000 * 1024;

export function fitsIntoRelease(texts: readonly string[]): boolean {
  const json = JSON.stringify(texts);
  const fits = (bytes: number): boolean => (bytes * 4) / 3 <= ROOM;
  return fits(Buffer.byteLength(json)) || fits(gzipSync(json, { level: 9 }).length);
}

/** Stores less until the release fits: first the chart's files, then its CRDs. */
export function withinSize(
  { values, config, notes, files }: Baggage,
  objects: readonly KubeObject[],
  major: 3 | 4,
): Sized {
  const fits = (kept: Files, within: readonly KubeObject[]): boolean => {
    // The notes, and under Helm 3 the hooks, are stored once more, as the stand-in chart's templates.
    const templates = [notes, ...(major === 3 ? within.filter(isHook) : []).map(({ document }) => document.body)];
    const encoded = [...kept.values(), ...templates].map((content) => Buffer.from(content).toString('base64'));
    return fitsIntoRelease([
      toJson(values),
      toJson(config),
      notes,
      ...new Set(within.map(({ document }) => document.body)),
      ...encoded,
    ]);
  };
  if (fits(files, objects)) return { files, objects, crds: [], told: [] };
  const none: Files = new Map();
  const tell = (what: string): Step[] => [{ do: 'tell', why: `the release would not fit into its Secret, so ${what}` }];
  if (files.size > 0 && fits(none, objects))
    return { files: none, objects, crds: [], told: tell("it stores none of the chart's files") };
  const [crds, others] = partition(objects, (object) => isCrd(object) && !isHook(object));
  if (fits(none, others))
    return {
      files: none,
      objects: others,
      crds,
      told: tell(`it leaves out its ${count(crds.length, 'CRD')}, which are applied apart and kept`),
    };
  const problem = 'the release would not fit into the 1 MiB of its Secret, even without its CRDs';
  throw new Refused([{ do: 'refuse', problem, remedy: "Split the chart, or use Helm's SQL storage." }]);
}

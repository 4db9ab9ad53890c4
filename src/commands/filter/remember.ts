// --remember: the options travel in the release, as one Secret, so that they roll back with it.
import { isEmpty, omitBy, partition, pick } from 'lodash-es';
import { givenIn, optionsOf, type Layer } from '../../config/options.ts';
import { isGiven, readRecord } from '../../config/remembered/record.ts';
import { START_AFRESH } from '../../config/remembered/snapshot.ts';
import type { OptionName } from '../../config/schema.ts';
import { Failure, UsageFailure } from '../../findings/failure.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { helmOf, type Caller } from '../../helm/caller.ts';
import { storedIfReadable, storedRelease } from '../../helm/stored-release.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream, writeStream } from '../../manifest/stream.ts';
import { toYaml } from '../../yaml/edit/write.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Invocation } from '../invocation.ts';
import type { Manifests } from './chain.ts';
import type { Run } from './run.ts';

const SECRET_TYPE = 'helm-fixup/options';
const KEY = 'options.json';
/** Half of what a Secret may hold, since the release's own Secret must hold this one too. */
const MAX_RECORD_BYTES = 512 * 1024;

export interface Recalled {
  /** The options, with those of the release under the ones that were given. */
  readonly layers: readonly Layer[];
  /** Whether this run puts them into the release. */
  readonly remembers: boolean;
}

export function recall({ flags, findings, messages }: Invocation, layers: readonly Layer[], caller: Caller): Recalled {
  const { config } = optionsOf(layers.map(onlyKeys(['remember', 'reset-options'])));
  const helm = helmOf(caller);
  if (config['reset-options'] || helm?.verb !== 'upgrade') return { layers, remembers: config.remember ?? false };
  // Someone who never asked for this must not be stopped by a release that cannot be read.
  const stored = config.remember ? storedRelease(helm) : storedIfReadable(caller);
  const secret = stored?.objects.find(isRecord);
  if (!stored || !secret) return { layers, remembers: config.remember ?? false };

  const origin = `the options that revision ${stored.revision} remembers`;
  const record = readRecord(Buffer.from(secret.string(['data', KEY]) ?? '', 'base64'), origin);
  const given = givenIn(layers.filter((layer) => !layer.isDefault));
  const missing = record.used.find((name) => !isGiven(given[name]));
  if (missing) {
    const remedy = `A release cannot name a program or a path, so give --${missing} again. To go on without it: ${START_AFRESH}`;
    throw new Failure(
      `refused: revision ${stored.revision} was made with --${missing}, and this upgrade lacks it`,
      remedy,
    );
  }
  findings.step('options', (recorder) => {
    for (const name of record.ignored)
      recorder.warn(
        `${origin} name --${name}, which is never taken from a release`,
        'Find out who edited the release.',
      );
  });
  const isReplaced = (layer: Layer): boolean =>
    flags.control.config !== undefined || Object.keys(layer.given).some((name) => Object.hasOwn(given, name));
  const reused = record.layers.filter((layer) => !isReplaced(layer));
  const names = reused.flatMap((layer) => Object.keys(layer.given)).map((name) => `--${name}`);
  if (names.length > 0) messages.note(`reused from revision ${stored.revision}: ${names.join(', ')}`);
  const [defaults, own] = partition(layers, (layer) => layer.isDefault);
  return { layers: [...defaults, ...reused, ...own], remembers: config.remember ?? true };
}

function onlyKeys(names: readonly OptionName[]): (layer: Layer) => Layer {
  return (layer) => ({ ...layer, given: pick(layer.given, names) });
}

function isRecord(object: KubeObject): boolean {
  return object.groupKind === 'Secret' && object.string(['type']) === SECRET_TYPE;
}

/** The manifests with the record at their end. It is added after --then, so that no program renames or drops it. */
export function withRecord(manifests: Manifests, run: Run, recorder: Recorder): Manifests {
  if (run.record === undefined) return manifests;
  const parts = readStream(secretOf(run.record, run), 'the remembered options');
  const added = objectsIn(parts);
  for (const secret of added) recorder.change('remembered the options', secret);
  // Our own output may be coming through a second time, and a chart must not speak for the user.
  const before = manifests.objects.some(isRecord) ? readStream(manifests.output.join(''), 'the output') : undefined;
  for (const stale of objectsIn(before ?? []).filter(isRecord)) stale.dropped = true;
  const output = before
    ? writeStream([...before, ...parts])
    : [...manifests.output, lineEndFor(manifests.output), ...writeStream(parts)];
  return { output, objects: [...manifests.objects.filter((object) => !isRecord(object)), ...added] };
}

function lineEndFor(output: readonly string[]): string {
  return output.findLast(Boolean)?.endsWith('\n') === false ? '\n' : '';
}

function secretOf(record: string, { caller, namespace, options }: Run): string {
  const release = helmOf(caller)?.release;
  if (release === undefined) {
    throw new UsageFailure(
      '--remember works only where Helm runs us for a release that has a name',
      'Use "helm fixup install", or take --remember away and keep the options in a config file.',
    );
  }
  const content = Buffer.from(record);
  if (content.length > MAX_RECORD_BYTES) {
    const message = `the options and their files take ${Math.ceil(content.length / 1024)} KiB, and a release can remember ${MAX_RECORD_BYTES / 1024}`;
    throw new Failure(
      message,
      'Make the patches smaller, or pass --remember=false and give the options to every upgrade.',
    );
  }
  // A cluster that demands a label of every object demands it of this one too.
  const mapOf = (pairs: readonly string[] = []): Fields =>
    Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
  const extras = omitBy(
    { labels: mapOf(options.config.label), annotations: mapOf(options.config.annotation) },
    isEmpty,
  );
  const metadata = { name: `${release}-helm-fixup-options`, namespace: namespace.required(), ...extras };
  const data = { [KEY]: content.toString('base64') };
  return `---\n${toYaml({ apiVersion: 'v1', kind: 'Secret', metadata, type: SECRET_TYPE, data })}`;
}

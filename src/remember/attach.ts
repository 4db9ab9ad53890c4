// --remember: the options travel in the release, as one Secret, so that they roll back with it.
import { isEmpty, omitBy, partition } from 'lodash-es';
import type { Options } from '../config/options.ts';
import { Failure, UsageFailure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import type { ReleaseNamespace } from '../kubernetes/release-namespace.ts';
import type { Manifests } from '../manifest/manifests.ts';
import { objectsIn, readStream, writeStream } from '../manifest/stream.ts';
import { toYaml } from '../yaml/edit/write.ts';
import type { Fields } from '../yaml/value.ts';
import { RECORD_TYPE } from './format.ts';
import { isRecord, RECORD_KEY } from './secret.ts';

/** Half of what a Secret may hold, since the release's own Secret must hold this one too. */
const MAX_RECORD_BYTES = 512 * 1024;

export interface Remembering {
  readonly options: Options;
  /** The options as the release is to remember them, if it is to hold a record. */
  readonly record: string | undefined;
  readonly caller: Caller;
  readonly namespace: ReleaseNamespace;
}

/** The manifests with the record at their end. It is added after --then, so that no program renames or drops it. */
export function withRecord(manifests: Manifests, run: Remembering, recorder: Recorder): Manifests {
  if (run.record === undefined) return manifests;
  const parts = readStream(secretOf(run.record, run), 'the remembered options');
  const added = objectsIn(parts);
  for (const secret of added) recorder.change('remembered the options', secret);
  // Our own output may be coming through a second time, and a chart must not speak for the user.
  const [stale, objects] = partition(manifests.objects, isRecord);
  for (const each of stale) each.dropped = true;
  const all = [...manifests.parts, ...parts];
  const output =
    stale.length > 0 ? writeStream(all) : [...manifests.output, lineEndFor(manifests.output), ...writeStream(parts)];
  return { output, objects: [...objects, ...added], parts: all };
}

function lineEndFor(output: readonly string[]): string {
  return output.findLast(Boolean)?.endsWith('\n') === false ? '\n' : '';
}

function secretOf(record: string, { caller, namespace, options }: Remembering): string {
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
  const data = { [RECORD_KEY]: content.toString('base64') };
  return `---\n${toYaml({ apiVersion: 'v1', kind: 'Secret', metadata, type: RECORD_TYPE, data })}`;
}

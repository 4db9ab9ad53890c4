// Helm 3 shows a post-renderer no hooks, so an object that becomes one looks like one that the chart has dropped.
import * as v from 'valibot';
import type { Recorder } from '../../findings/recorder.ts';
import { describe, someOf } from '../../findings/words.ts';
import type { Change } from '../../guard/change.ts';
import type { Departure } from '../../guard/departures.ts';
import { holdsData } from '../../guard/holds-data.ts';
import { helmOf } from '../../helm/caller.ts';
import type { CallingHelm } from '../../helm/calling-helm.ts';
import { PLACE_FLAGS } from '../../helm/command-line.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import type { Run } from '../run.ts';

const RENDER_SECONDS = 120;
/** A value of --values or --set-file that Helm has read to its end. */
const READ_ONCE = /(?:^|[=,])(?:-|\/dev\/(?:stdin|fd\/\d+)|\/proc\/[^,]*)(?:,|$)/;
const LEFT_OUT = ['post-renderer', 'post-renderer-args', 'dependency-update', ...PLACE_FLAGS];
const RELEASE = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ hooks: v.nullish(v.array(v.object({ manifest: v.string() })), []) }),
);

/** Asks Helm for the hooks only where the chart drops something that holds data. Helm deletes no CRD for a hook. */
export async function withUnseenHooks<T extends Change>(
  change: T,
  departures: readonly Departure[],
  { caller }: Run,
  recorder: Recorder,
): Promise<T> {
  const helm = helmOf(caller);
  const dropped = departures.filter(({ manifest, inInput }) => !inInput && holdsData(manifest) && !isCrd(manifest));
  if (helm?.major !== 3 || dropped.length === 0) return change;
  const hooks = await hooksOf(helm);
  if (hooks) return { ...change, after: [...change.after, ...hooks] };
  const message = `cannot tell whether the chart makes a hook of ${someOf(dropped.map(({ id }) => describe(id)))}, which Helm 3 would delete though it is marked keep`;
  recorder.warn(message, 'Give Helm its values in files, or upgrade with "helm fixup upgrade".');
  return change;
}

/** A dry run of the same command. Its post-renderer prints only a comment, so that no fault of the chart stops it. */
async function hooksOf(helm: CallingHelm): Promise<KubeObject[] | undefined> {
  const { commandLine } = helm;
  if (['values', 'set-file'].some((flag) => commandLine.values(flag).some((text) => READ_ONCE.test(text))))
    return undefined;
  const rehearsal = { 'dry-run': 'server', output: 'json', 'post-renderer': 'echo', 'post-renderer-args': '#' };
  const { stdout } = await helm.run(commandLine.without(LEFT_OUT).with(rehearsal).args, RENDER_SECONDS);
  const { success, output } = v.safeParse(RELEASE, stdout.toString());
  return success ? output.hooks.flatMap(({ manifest }) => objectsIn(readStream(manifest, 'a hook'))) : undefined;
}

// Where the CRDs go, if not into the output. Each function checks all that it can, and gives the one that writes.
import type { Cluster } from '../cluster/objects.ts';
import { prepareFiles } from '../crds/files.ts';
import type { Transformed } from '../engine/transform.ts';
import { Failure, UsageFailure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { count } from '../findings/words.ts';
import { helmOf } from '../helm/caller.ts';
import { objectsIn } from '../manifest/stream.ts';
import type { Run } from './run.ts';

/** A first install that fails on an old or broken file never gets as far as us, so this is said wherever we do run. */
const SKIP_CRDS =
  'on an install, Helm writes its own unrepaired copy of crds/ before it runs us; give Helm --skip-crds';

/** Stops at a cluster that contradicts Helm's, or is needed and unknown. Gives the cluster if CRDs are to go there. */
export async function clusterForCrds({ settings, caller, target, cluster }: Run): Promise<Cluster | undefined> {
  const helm = helmOf(caller);
  if (settings.crdsFrom.length > 0 && settings.crds === 'inline' && helm?.commandLine.isOn('skip-crds') === false) {
    throw new UsageFailure(
      'Helm would install its own unrepaired copy of the CRDs first',
      'Give Helm --skip-crds, or use --crds apply.',
    );
  }
  if (helm && (settings.kubeconfig ?? settings.kubeContext) !== undefined) await target();
  if (settings.crds !== 'apply' || helm?.writesToCluster === false) return undefined;
  const found = await cluster();
  if (found instanceof Failure)
    throw new UsageFailure(`--crds apply needs a cluster, and ${found.message}`, found.remedy);
  return found;
}

export async function prepareCrdFiles(
  { crds, input }: Transformed,
  { settings }: Run,
  recorder: Recorder,
): Promise<() => void> {
  const writers = settings.crdsOut !== undefined && crds.length > 0 ? [prepareFiles(crds, settings.crdsOut)] : [];
  if (settings.crdsChart !== undefined) {
    const { prepareChart } = await import('../crds/chart.ts');
    writers.push(prepareChart(crds, input, settings.crdsChart, recorder));
  }
  return () => writers.forEach((write) => write());
}

/** `mustKeep` names the CRDs that are leaving a release. Undefined where nothing goes to the cluster. */
export async function prepareCrdApply(
  { crds, added, strippedAnnotations }: Transformed,
  cluster: Cluster | undefined,
  mustKeep: ReadonlySet<string | undefined>,
  { settings, caller, namespace, messages }: Run,
  recorder: Recorder,
): Promise<(() => Promise<void>) | undefined> {
  if (settings.crds !== 'apply' || crds.length === 0) return undefined;
  const fromCrdsFolder = new Set(objectsIn(added));
  if (fromCrdsFolder.size > 0 && helmOf(caller)?.commandLine.isOn('skip-crds') === false) messages.note(SKIP_CRDS);
  if (!cluster) {
    const amount = count(new Set(crds.map(({ id }) => id.name)).size, 'CRD');
    const message = `Helm only templates or dry-runs, so --crds apply wrote nothing; it would apply ${amount}`;
    recorder.warn(message, 'Until a real run has applied them, a dry run cannot find their kinds.');
    return undefined;
  }
  const { planCrds, writeCrds } = await import('../crds/apply/index.ts');
  const progress = (text: string): void => messages.progress(text);
  const writes = await planCrds({
    crds,
    cluster,
    mustKeep,
    release: { name: helmOf(caller)?.release, namespace: namespace.name },
    origin: { kind: 'asked', fromCrdsFolder },
    strippedAnnotations: new Map(crds.map((crd) => [crd.id.name, strippedAnnotations?.get(crd) ?? []])),
    settings,
    recorder,
    progress,
  });
  return async () => {
    await writeCrds(writes, cluster, progress);
    const written = new Set<string | undefined>(writes.map(({ name }) => name));
    for (const crd of crds) if (written.has(crd.id.name)) recorder.change('applied to the cluster', crd);
  };
}

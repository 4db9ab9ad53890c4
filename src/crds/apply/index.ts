// Writes CRDs to a cluster. It never deletes an object.
import { Client, ClusterFailure, mapInBatches } from '../../cluster/client.ts';
import type { Target } from '../../cluster/kubeconfig.ts';
import { Failure } from '../../findings/failure.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { someOf } from '../../findings/words.ts';
import type { AnnotationGlobs, FixResult } from '../../fixes/fix.ts';
import { isUnwanted } from '../../fixes/repair/repair-metadata/faults.ts';
import { RELEASE_NAME } from '../../kubernetes/annotations.ts';
import { DUMMY_CA_BUNDLE } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { byName } from '../../manifest/standalone.ts';
import type { Fields, Value } from '../../yaml/value.ts';
import { CA_BUNDLE, caBundleOf, conditionOf, type CrdObject } from './crd-object.ts';
import { applyBody } from './desired.ts';
import { leftoversOf } from './leftovers.ts';
import { lossesBetween } from './losses.ts';
import { disownCommand, otherReleaseOf, type Release } from './ownership.ts';
import { waitUntilServed } from './readiness.ts';
import { patchRequest, readRequest, requestsFor, type Plan } from './requests.ts';

export interface ApplyJob {
  readonly crds: readonly KubeObject[];
  readonly target: Target;
  readonly release: Release;
  /** The names of those that are leaving a release. */
  readonly mustKeep: ReadonlySet<string | undefined>;
  /** Those that Helm may also install by itself, from a chart's crds/. */
  readonly fromCrdsFolder: ReadonlySet<KubeObject>;
  /** The annotations that were taken off each, and the options that chose them. */
  readonly strippedAnnotations: FixResult['strippedAnnotations'];
  readonly globs: AnnotationGlobs;
  /** A CRD that another release owns, or that would lose a version or a field, then stays as it is, with a warning. */
  readonly leavesDoubtful?: boolean;
  readonly recorder: Recorder;
  progress(text: string): void;
}

/** Why a live CRD may be better left as it is. */
interface Doubt {
  readonly message: string;
  readonly remedy: string;
}

const DEADLINE_SECONDS = 120;
const LOSSES_SHOWN = 20;
/** An annotation that is set and taken off again, only so that the API server sees the CRD change. */
const NUDGE = 'helm-fixup/nudge';

/** Dry-runs every CRD, which changes nothing, and gives the function that writes them. */
export async function prepareApply(job: ApplyJob): Promise<() => Promise<void>> {
  const client = new Client(job.target, DEADLINE_SECONDS);
  const withProgress = <T, R>(doing: string, items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> =>
    mapInBatches(items, (item) => {
      job.progress(`${doing} CRD ${items.indexOf(item) + 1} of ${items.length}`);
      return work(item);
    });
  const checked = await withProgress('checking', [...byName(job.crds)], async ([name, crd]) => ({
    crd,
    ...(await about(crd, 'no CRD was written', check(client, name, crd, job))),
  }));
  for (const { crd, doubt } of checked) if (doubt) job.recorder.warn(doubt.message, doubt.remedy, crd);
  const plans = checked.flatMap(({ plan }) => plan ?? []);
  return async () => {
    await withProgress('applying', plans, (plan) =>
      about(plan.crd, 'some CRDs may be written', write(client, plan, job)),
    );
    job.progress('waiting until the CRDs are served');
    await waitUntilServed(
      client,
      plans.map(({ name }) => name),
    );
  };
}

async function check(
  client: Client,
  name: string,
  crd: KubeObject,
  job: ApplyJob,
): Promise<{ plan?: Plan; doubt?: Doubt }> {
  if (!crd.id.apiVersion.endsWith('/v1')) {
    const skip = job.fromCrdsFolder.has(crd) ? ', and give Helm --skip-crds' : '';
    crd.fail(['apiVersion'], `${crd.id.apiVersion} cannot be applied`, `Convert it with --upgrade-apis${skip}.`);
  }
  const live = await client.find(readRequest(name));
  const owner = live && otherReleaseOf(live, job.release);
  if (owner) {
    const [message, wayOut] = [
      `the live CRD belongs to the release ${owner}`,
      `If that release is gone, run: ${disownCommand(name)}`,
    ];
    if (!job.leavesDoubtful) crd.fail([], message, `Leave it to that release with --crds omit. ${wayOut}`);
    return {
      doubt: {
        message: `${message}, so it stays as it is`,
        remedy: `Give Helm --skip-crds to leave CRDs to others. ${wayOut}`,
      },
    };
  }
  const wanted = applyBody(crd, live, job.mustKeep.has(name));
  const leftovers = live ? leftoversOf(live, wanted, job.strippedAnnotations?.get(crd) ?? []) : [];
  // What Helm applied for a release holds that release's name, which an apply as Helm would take off.
  const asHelm = job.fromCrdsFolder.has(crd) && live?.metadata.annotations[RELEASE_NAME] === undefined;
  const plan = { name, crd, wanted, leftovers, asHelm };
  // The server refuses to drop a version that objects were stored in, so this is judged before it is asked.
  const losses = live ? lossesBetween(live, wanted, leftovers) : [];
  if (losses.length > 0 && job.leavesDoubtful) {
    const remedy = 'The chart is probably older than the live CRD. To replace the CRD all the same, use --crds apply.';
    return { doubt: { message: `${describeLosses(losses)}, so it stays as it is`, remedy } };
  }
  const [first] = requestsFor(plan);
  await client.send({ ...first, path: `${first.path}&dryRun=All` });
  const remedy =
    'Stored objects lose these on their next write. If the chart is older than the live CRD, use --crds omit.';
  return { plan, doubt: losses.length > 0 ? { message: describeLosses(losses), remedy } : undefined };
}

function describeLosses(losses: readonly string[]): string {
  return `the live CRD has what this one lacks: ${someOf(losses, LOSSES_SHOWN)}`;
}

/** An apply leaves the fields that another manager wrote, so what we stripped is taken off the live CRD after it. */
async function write(client: Client, plan: Plan, job: ApplyJob): Promise<void> {
  const { name, crd } = plan;
  const [first, ...rest] = requestsFor(plan);
  let live = await client.send(first);
  for (const request of rest) live = await client.send(request);
  const annotate = (annotations: Fields): Promise<CrdObject> =>
    client.send(patchRequest(name, 'merge', { metadata: { annotations } }));
  // A server that restarted while establishing a CRD goes on only when the CRD changes, or five minutes later.
  if (conditionOf(live, 'Established', 'False')) live = await annotate({ [NUDGE]: '' });
  const stale = Object.entries(live.metadata.annotations).filter(
    ([key, value]) =>
      key === NUDGE || (job.strippedAnnotations?.get(crd)?.includes(key) && isUnwanted(key, value, job.globs)),
  );
  if (stale.length > 0) await annotate(Object.fromEntries(stale.map(([key]) => [key, null])));
  if (caBundleOf(live) === DUMMY_CA_BUNDLE && !crd.has(CA_BUNDLE)) {
    const path = `/${CA_BUNDLE.join('/')}`;
    const removal: Value = [
      { op: 'test', path, value: DUMMY_CA_BUNDLE },
      { op: 'remove', path },
    ];
    // The test fails, with 422, if a real certificate has been injected meanwhile.
    await client.send(patchRequest(name, 'json', removal)).catch((error: unknown) => {
      if (!(error instanceof ClusterFailure && error.status === 422)) throw error;
    });
  }
  job.recorder.change('applied to the cluster', crd);
}

/** Adds the CRD, and the state that the cluster is left in, to a failure of the server's. */
async function about<T>(crd: KubeObject, state: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ClusterFailure)) throw error;
    throw new Failure(`cannot be applied (${state}): ${error.message}`, error.remedy, { subject: crd });
  }
}

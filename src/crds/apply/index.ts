// --crds apply: the only code that writes to a cluster. It never deletes an object.
import { Client, ClusterFailure, mapInBatches, type Request } from '../../cluster/client.ts';
import type { Target } from '../../cluster/kubeconfig.ts';
import { Failure } from '../../findings/failure.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { someOf } from '../../findings/words.ts';
import { CONVERSION_CLIENT, DUMMY_CA_BUNDLE } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { byName } from '../../manifest/standalone.ts';
import { caBundleOf, conditionOf, CRDS_PATH, FIELD_MANAGER, type CrdObject } from './crd-object.ts';
import { applyBody, refuseIfOwnedElsewhere, type Release } from './desired.ts';
import { lossesBetween } from './losses.ts';
import { waitUntilServed } from './readiness.ts';

export interface ApplyJob {
  readonly crds: readonly KubeObject[];
  readonly target: Target;
  readonly release: Release;
  /** The names of those that are leaving a release. */
  readonly mustKeep: ReadonlySet<string | undefined>;
  /** Whether we stripped this annotation from the CRD, and would strip it with the value that it has live. */
  isStripped(crd: KubeObject, key: string, liveValue: string): boolean;
  readonly recorder: Recorder;
  progress(text: string): void;
}

interface Step {
  readonly name: string;
  readonly crd: KubeObject;
  readonly body: string;
}

const DEADLINE_SECONDS = 120;
const LOSSES_SHOWN = 20;
/** An annotation that is set and taken off again, only so that the API server sees the CRD change. */
const NUDGE = 'helm-fixup/nudge';

/** Dry-runs every CRD, which changes nothing, and gives the function that writes them. */
export async function prepareApply(job: ApplyJob): Promise<() => Promise<void>> {
  const client = new Client(job.target, DEADLINE_SECONDS);
  const crds = [...byName(job.crds)];
  const withProgress = <T, R>(doing: string, items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> =>
    mapInBatches(items, (item) => {
      job.progress(`${doing} CRD ${items.indexOf(item) + 1} of ${items.length}`);
      return work(item);
    });
  const planned = await withProgress('checking', crds, ([name, crd]) =>
    about(crd, 'no CRD was written', plan(client, name, crd, job)),
  );
  for (const { crd, losses } of planned.filter((step) => step.losses.length > 0)) {
    const remedy =
      'Stored objects lose these on their next write. If the chart is older than the live CRD, use --crds omit.';
    job.recorder.warn(`the live CRD has what this one lacks: ${someOf(losses, LOSSES_SHOWN)}`, remedy, crd);
  }
  return async () => {
    await withProgress('applying', planned, (step) =>
      about(step.crd, 'some CRDs may be written', write(client, step, job)),
    );
    job.progress('waiting until the CRDs are served');
    await waitUntilServed(
      client,
      planned.map(({ name }) => name),
    );
  };
}

async function plan(
  client: Client,
  name: string,
  crd: KubeObject,
  job: ApplyJob,
): Promise<Step & { losses: string[] }> {
  if (!crd.id.apiVersion.endsWith('/v1'))
    crd.fail(['apiVersion'], `${crd.id.apiVersion} cannot be applied`, 'Convert it with --upgrade-apis.');
  const live = await client.find<CrdObject>({ path: `${CRDS_PATH}/${name}` });
  if (live) refuseIfOwnedElsewhere(crd, live, job.release);
  const step = { name, crd, body: applyBody(crd, live, job.mustKeep.has(name)) };
  const next = await client.send<CrdObject>(applyRequest(step, '&dryRun=All'));
  return { ...step, losses: live ? lossesBetween(live, next) : [] };
}

function applyRequest({ name, body }: Step, query = ''): Request {
  const path = `${CRDS_PATH}/${name}?fieldManager=${FIELD_MANAGER}&force=true${query}`;
  return { method: 'PATCH', path, contentType: 'application/apply-patch+yaml', body };
}

/** An apply leaves the fields that another manager wrote, so what we stripped is taken off the live CRD after it. */
async function write(client: Client, step: Step, job: ApplyJob): Promise<void> {
  const applied = await client.send<CrdObject>(applyRequest(step));
  const patch = (type: string, body: unknown): Promise<CrdObject> =>
    client.send({
      method: 'PATCH',
      path: `${CRDS_PATH}/${step.name}?fieldManager=${FIELD_MANAGER}`,
      contentType: `application/${type}-patch+json`,
      body: JSON.stringify(body),
    });
  // A server that restarted while establishing a CRD goes on only when the CRD changes, or five minutes later.
  const live = conditionOf(applied, 'Established', 'False')
    ? await patch('merge', { metadata: { annotations: { [NUDGE]: '' } } })
    : applied;
  const stale = Object.entries(live.metadata.annotations ?? {}).filter(
    ([key, value]) => key === NUDGE || job.isStripped(step.crd, key, value),
  );
  if (stale.length > 0)
    await patch('merge', { metadata: { annotations: Object.fromEntries(stale.map(([key]) => [key, null])) } });
  const bundle = [...CONVERSION_CLIENT, 'caBundle'];
  if (caBundleOf(live) === DUMMY_CA_BUNDLE && !step.crd.has(bundle)) {
    const path = `/${bundle.join('/')}`;
    // The test fails, with 422, if a real certificate has been injected meanwhile.
    await patch('json', [
      { op: 'test', path, value: DUMMY_CA_BUNDLE },
      { op: 'remove', path },
    ]).catch((error: unknown) => {
      if (!(error instanceof ClusterFailure && error.status === 422)) throw error;
    });
  }
  job.recorder.change('applied to the cluster', step.crd);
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

// Deletes an object and makes it again. Each part looks first at what is there, so the step can be started over.
import { get, isEqual, omit, sortBy } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import { describe } from '../../findings/words.ts';
import { idOf, OUR_MANAGER, type LiveObject, type ManagedFields } from '../../kubernetes/live-object.ts';
import { relabelled } from '../../plan/cures/hand-over.ts';
import type { HandOver, Patch, Replace } from '../../plan/steps.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Job } from '../place.ts';
import { forgetStep, saveStep } from './journal.ts';

const POD = { apiVersion: 'v1', kind: 'Pod' };

export async function replace(step: Replace, job: Job): Promise<void> {
  const { id, uid, successor, handOver } = step;
  if (!successor) return remove(id, uid, false, job);
  await saveStep(step, job);
  // What it owns stays: a workload's pods and claims, and a Service's endpoints.
  await remove(id, uid, handOver !== undefined, job);
  if (handOver) await prepareHandOver(id, handOver, job);
  const live = (await job.cluster.get(id)) ?? (await create(successor, job));
  const managers = successor.metadata.managedFields;
  if (live.metadata.managedFields?.some(({ manager }) => manager === OUR_MANAGER)) await setManagers(id, managers, job);
  if (handOver?.newClaims) await restartForClaims(id, handOver.newClaims, job);
  await forgetStep(step, job);
}

export async function remove(id: ObjectId, uid: string, orphan: boolean, job: Job): Promise<void> {
  const isThere = async (): Promise<boolean> =>
    (await job.cluster.get(id, { metadataOnly: true }))?.metadata.uid === uid;
  if (!(await isThere())) return;
  await job.cluster.delete(id, { uid, orphan });
  await waitFor(`${describe(id)} to be deleted`, async () => !(await isThere()), job);
}

async function prepareHandOver(
  id: ObjectId,
  { selector, labels, history, services }: HandOver,
  job: Job,
): Promise<void> {
  const { cluster } = job;
  await Promise.all(history.map(({ uid, successor }) => remove(idOf(successor), uid, true, job)));
  const pods = await cluster.list(POD, { namespace: id.namespace, labels: selector, metadataOnly: true });
  const differing = pods.filter(
    ({ metadata }) =>
      !metadata.ownerReferences?.some(({ controller }) => controller) &&
      !isEqual(relabelled(metadata.labels ?? {}, labels), metadata.labels),
  );
  const relabel = (pod: LiveObject): Promise<unknown> =>
    cluster.patch(idOf(pod), 'merge', { metadata: { labels } }).catch(async (error: unknown) => {
      // One that was on its way out has gone.
      if (await cluster.get(idOf(pod))) throw error;
    });
  // One pod first, so that a Service reaches some pod both before and after its selector is switched.
  await Promise.all(differing.slice(0, 1).map(relabel));
  await Promise.all(
    services.map((each) =>
      patchUnseen({ id: each.id, type: 'merge', body: { spec: { selector: each.selector } } }, job),
    ),
  );
  await Promise.all(differing.slice(1).map(relabel));
  await Promise.all(
    history.map(async ({ successor }) => (await cluster.get(idOf(successor))) ?? create(successor, job)),
  );
}

/** A controller knows its revision by the bytes, so those are written as Go writes them. */
function create(object: LiveObject, { cluster }: Job): Promise<LiveObject> {
  const body = { ...object, metadata: omit(object.metadata, 'managedFields') };
  if (object.kind !== 'ControllerRevision') return cluster.create(idOf(object), body);
  const json = JSON.stringify(body).replace(
    /[<>&\u2028\u2029]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return cluster.create(idOf(object), json);
}

export async function setManagers(
  id: ObjectId,
  managers: readonly ManagedFields[] | undefined,
  { cluster }: Job,
): Promise<void> {
  // An empty list would leave the record as it is, and one empty entry clears it.
  await cluster.patch(id, 'merge', { metadata: { managedFields: managers?.length ? [...managers] : [{}] } });
}

/** Leaves each field with the manager that it had, so that Helm's next apply neither conflicts with us nor leaves it behind. */
export async function patchUnseen({ id, type, body }: Pick<Patch, 'id' | 'type' | 'body'>, job: Job): Promise<void> {
  const before = await job.cluster.get(id, { metadataOnly: true });
  if (!before) return;
  await job.cluster.patch(id, type, body);
  if (before.metadata.managedFields?.some(({ operation }) => operation === 'Apply'))
    await setManagers(id, before.metadata.managedFields, job);
}

/** From the lowest ordinal up, since the controller gets no further than the first pod that lacks a claim. */
async function restartForClaims(
  id: ObjectId,
  { names, selector }: NonNullable<HandOver['newClaims']>,
  job: Job,
): Promise<void> {
  const pods = await job.cluster.list(POD, { namespace: id.namespace, labels: selector });
  const ordinalOf = ({ metadata }: LiveObject): number => Number(metadata.name.slice(`${id.name}-`.length));
  const lacksClaim = (pod: LiveObject): boolean => {
    const claims = (get(pod, 'spec.volumes', []) as Fields[]).map(
      (volume) => get(volume, 'persistentVolumeClaim.claimName') as unknown,
    );
    return names.some((name) => !claims.includes(`${name}-${pod.metadata.name}`));
  };
  const own = pods.filter((pod) => pod.metadata.name.startsWith(`${id.name}-`) && Number.isInteger(ordinalOf(pod)));
  const inOrder = sortBy(own, ordinalOf);
  for (const [index, pod] of inOrder.entries()) {
    const isRestarted = lacksClaim(pod);
    if (isRestarted) await remove(idOf(pod), pod.metadata.uid ?? '', false, job);
    // Also after an interruption, no pod goes while the one before it is still starting.
    if (isRestarted ? isReady(pod) : inOrder.slice(index + 1).some((later) => lacksClaim(later) && isReady(later)))
      await waitFor(
        `${describe(idOf(pod))} to be ready with its new claim`,
        async () => isReady(await job.cluster.get(idOf(pod))),
        job,
      );
  }
}

function isReady(pod: LiveObject | undefined): boolean {
  return (get(pod, 'status.conditions', []) as Fields[]).some(
    ({ type, status }) => type === 'Ready' && status === 'True',
  );
}

async function waitFor(
  what: string,
  isDone: () => Promise<boolean>,
  { cluster, session, timeoutSeconds }: Job,
): Promise<void> {
  const started = Date.now();
  const late = (): Failure =>
    new Failure(
      `waited ${timeoutSeconds} s for ${what}`,
      'See why with "kubectl describe", then run the same command again.',
    );
  const ask = (): Promise<boolean> => {
    session.invocation.messages.progress(`waiting for ${what} (${Math.round((Date.now() - started) / 1000)} s)`);
    return isDone();
  };
  await cluster.until(ask, timeoutSeconds, late);
}

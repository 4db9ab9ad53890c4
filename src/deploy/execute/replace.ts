// Deletes an object and makes it again. Each part looks first at what is there, so the step can be started over.
import { setTimeout as sleep } from 'node:timers/promises';
import { get, omit, set } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import { Failure } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import { describe } from '../../findings/words.ts';
import { WHEN_DELETED } from '../../kubernetes/kinds.ts';
import { idOf, OUR_MANAGER, type LiveObject } from '../../kubernetes/live-object.ts';
import { positionOf } from '../../plan/left-steps.ts';
import type { HandOver, Replace } from '../../plan/steps.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Job } from '../job.ts';
import { patchUnseen, setManagers } from './managers.ts';

export const POD = { apiVersion: 'v1', kind: 'Pod' };
export const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };

/** A short --timeout is meant for Helm, and must not leave an object deleted. */
const LEAST_WAIT_SECONDS = 60;
/** The endpoints controller may hear of a Service's deletion late, and then deletes its Endpoints once more. */
const ENDPOINTS_SETTLE_MILLISECONDS = 1000;

export async function replaceObject(step: Replace, job: Job): Promise<void> {
  const { id, uid, successor, handOver, owned, endpoints } = step;
  if (step.retainsClaims) await letGoOfClaims(id, uid, job);
  if (!successor) return deleteAndWait(id, uid, false, job);
  await job.journal.saveStep(step, positionOf(await (await job.history()).read(0)));
  await deleteAndWait(id, uid, handOver !== undefined || owned !== undefined, job);
  if (handOver) await relabel(id, handOver, job);
  const made = await restore(successor, job);
  // The controller takes the first template that it sees for that of the pods below a partition.
  const hasRevision = async (): Promise<boolean> =>
    get(await job.cluster.get(id), 'status.currentRevision') !== undefined;
  if (handOver && id.kind === 'StatefulSet') await waitFor(`${describe(id)} to find its revision`, hasRevision, job);
  const heir = { uid: made.metadata.uid ?? '', apiVersion: made.apiVersion };
  await Promise.all((owned ?? []).map((each) => setOwner(each.id, uid, { ...each.reference, ...heir }, job)));
  if (endpoints) {
    await restore(endpoints, job);
    await sleep(ENDPOINTS_SETTLE_MILLISECONDS);
    await restore(endpoints, job);
  }
  await job.journal.forgetStep(id);
}

/** With `orphan`, what the object owns stays. */
export async function deleteAndWait(id: ObjectId, uid: string, orphan: boolean, job: Job): Promise<void> {
  const isThere = async (): Promise<boolean> =>
    (await job.cluster.get(id, { metadataOnly: true }))?.metadata.uid === uid;
  if (!(await isThere())) return;
  await job.cluster.delete(id, { uid, orphan });
  await waitFor(`${describe(id)} to be deleted`, async () => !(await isThere()), job);
}

export function isOverQuota(error: unknown): error is ClusterFailure {
  return error instanceof ClusterFailure && error.status === 403 && error.message.includes('exceeded quota');
}

/** Gives the controller's history, and the pods that it has made, the labels of the new selector. */
async function relabel(id: ObjectId, { selector, labels, history }: HandOver, job: Job): Promise<void> {
  const { cluster } = job;
  await Promise.all(history.map(({ uid, successor }) => deleteAndWait(idOf(successor), uid, true, job)));
  // The pods have lost their owner by now, but each still has its maker's name.
  const makers = id.kind === 'Deployment' ? history.map(({ successor }) => successor.metadata.name) : [id.name];
  const pods = await cluster.list(POD, { namespace: id.namespace, labels: selector, metadataOnly: true });
  const lacking = pods.filter(
    ({ metadata }) =>
      makers.some((name) => metadata.generateName === `${name}-`) &&
      !metadata.ownerReferences?.some(({ controller }) => controller) &&
      Object.entries(labels).some(([key, value]) => (metadata.labels?.[key] ?? null) !== value),
  );
  const label = (pod: LiveObject): Promise<unknown> =>
    cluster.patch(idOf(pod), 'merge', { metadata: { labels } }).catch(async (error: unknown) => {
      // One that was on its way out has gone.
      if (await cluster.get(idOf(pod))) throw error;
    });
  await Promise.all(lacking.map(label));
  await Promise.all(history.map(({ successor }) => createIfAbsent(successor, job)));
}

/** Creates the object with the field managers that it names. */
async function restore(object: LiveObject, job: Job): Promise<LiveObject> {
  const live = await createIfAbsent(object, job);
  if (live.metadata.managedFields?.some(({ manager }) => manager === OUR_MANAGER))
    await setManagers(idOf(object), object.metadata.managedFields, job.cluster);
  return live;
}

/** A quota goes on counting the deleted object for a moment. */
async function createIfAbsent(object: LiveObject, job: Job): Promise<LiveObject> {
  const id = idOf(object);
  let live = await job.cluster.get(id);
  const isMade = async (): Promise<boolean> => {
    live = await job.cluster.create(id, creationBody(object)).catch((error: unknown) => {
      if (!isOverQuota(error)) throw error;
      return undefined;
    });
    return live !== undefined;
  };
  if (!live && !(await isMade())) await waitFor(`the quota to have room for ${describe(id)}`, isMade, job);
  return live as LiveObject;
}

/** A controller knows its revision by the bytes, so those are written as Go writes them. */
function creationBody(object: LiveObject): Fields | string {
  const body = { ...object, metadata: omit(object.metadata, 'managedFields') };
  if (object.kind !== 'ControllerRevision') return body;
  return JSON.stringify(body).replace(
    /[<>&\u2028\u2029]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The controller itself lets go only of the claims whose pods exist, so we take its name off each. */
async function letGoOfClaims(id: ObjectId, uid: string, job: Job): Promise<void> {
  const { cluster } = job;
  await patchUnseen({ id, type: 'merge', body: set({}, WHEN_DELETED, 'Retain') }, cluster);
  const isFree = async (): Promise<boolean> => {
    const live = await cluster.get(id);
    if (live && get(live, 'status.observedGeneration') !== live.metadata.generation) return false;
    const claims = await cluster.list(CLAIM, { namespace: id.namespace, metadataOnly: true });
    const owned = claims.filter(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid));
    await Promise.all(owned.map((claim) => setOwner(idOf(claim), uid, undefined, job)));
    return owned.length === 0;
  };
  await waitFor(`${describe(id)} to let go of its claims`, isFree, job);
}

/** Puts a reference, or none, in the place of that to `oldUid`. Other owners stay, also one that comes meanwhile. */
function setOwner(id: ObjectId, oldUid: string, reference: Fields | undefined, job: Job): Promise<void> {
  const isSet = async (): Promise<boolean> => {
    const live = await job.cluster.get(id, { metadataOnly: true });
    if (!live) return true;
    const { ownerReferences = [], resourceVersion = null } = live.metadata;
    const others = ownerReferences.filter(({ uid }) => uid !== oldUid && uid !== reference?.uid);
    const metadata = { resourceVersion, ownerReferences: [...others, ...(reference ? [reference] : [])] };
    return job.cluster.patch(id, 'merge', { metadata }).then(
      () => true,
      (error: unknown) =>
        error instanceof ClusterFailure && error.status === 409 ? false : Promise.reject(error as Error),
    );
  };
  return waitFor(`${describe(id)} to get its owner`, isSet, job);
}

async function waitFor(what: string, isDone: () => Promise<boolean>, job: Job): Promise<void> {
  const [started, seconds] = [Date.now(), Math.max(job.timeoutSeconds, LEAST_WAIT_SECONDS)];
  const late = (): Failure =>
    new Failure(`waited ${seconds} s for ${what}`, 'See why with "kubectl describe", then run the same command again.');
  const ask = (): Promise<boolean> => {
    job.session.invocation.messages.progress(`waiting for ${what} (${Math.round((Date.now() - started) / 1000)} s)`);
    return isDone();
  };
  await job.cluster.until(ask, seconds, late);
}

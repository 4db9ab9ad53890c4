// Makes sure, before an object is deleted, that everything after the deletion will be allowed.
import { get } from 'lodash-es';
import { ClusterFailure, unlessForbidden } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import type { ObjectId } from '../../findings/finding.ts';
import type { Refusal } from '../../findings/refusal.ts';
import { groupOf } from '../../kubernetes/group-kind.ts';
import { idOf, type LiveObject } from '../../kubernetes/live-object.ts';
import { parseQuantity } from '../../kubernetes/quantity.ts';
import { withoutAllocations } from '../../pipeline/check/dry-run.ts';
import type { Replace } from '../../plan/steps.ts';
import type { Job } from '../job.ts';
import { CLAIM, isOverQuota, POD } from './replace.ts';

/** A verb that the user's roles must allow on an object. */
export type Right = readonly [verb: string, id: ObjectId];

const QUOTA = { apiVersion: 'v1', kind: 'ResourceQuota' };

/** Throws the server's objection. Some requests cannot be tried while the old object exists, so their rights are asked for. */
export async function tryReplace(step: Replace, job: Job): Promise<Refusal[]> {
  const { cluster, journal } = job;
  const { id, uid, successor, handOver } = step;
  const live = await cluster.get(id);
  if (live?.metadata.uid === uid) await cluster.delete(id, { uid, dryRun: true });
  const rights = rightsFor(step, job);
  const allowed = await Promise.all(rights.map(([verb, each]) => cluster.may(verb, each)));
  const lacking = new Set(rights.filter((_, index) => !allowed[index]).map(([verb, { kind }]) => `${verb} ${kind}s`));
  if (lacking.size > 0) {
    const problem = `it must be made anew, and this user may not ${[...lacking].join(' or ')}`;
    return [{ do: 'refuse', id, problem, remedy: 'Ask for that permission.', isOfRoles: true }];
  }
  if (!successor) return [];
  await Promise.all([
    journal.saveStep(step, '', { dryRun: true }),
    trySuccessor(live ? (withoutAllocations(successor, live) as LiveObject) : successor, live, cluster),
    ...(handOver?.history ?? []).map((each) => trySuccessor(each.successor, each.successor, cluster)),
  ]);
  return [];
}

function rightsFor(step: Replace, { journal }: Job): Right[] {
  const { id, successor, handOver, owned = [], endpoints, retainsClaims } = step;
  const on = (object: ObjectId | undefined | false, ...verbs: string[]): Right[] =>
    object ? verbs.map((verb) => [verb, object]) : [];
  const { namespace } = id;
  const [history] = (handOver?.history ?? []).map((each) => idOf(each.successor));
  return [
    ...on(id, 'create', 'patch'),
    ...on(successor && journal.stepId(id), 'create', 'delete'),
    ...on(handOver && { ...POD, namespace }, 'list', ...(history ? ['patch'] : [])),
    ...on(history, 'delete', 'create'),
    ...on(endpoints && idOf(endpoints), 'create', 'patch'),
    ...on(retainsClaims && { ...CLAIM, namespace }, 'list', 'patch'),
    ...owned.flatMap((each) => on(each.id, 'patch')),
  ];
}

/** The server validates and admits before it finds the name taken. A binding's new role is not there yet. */
async function trySuccessor(successor: LiveObject, old: LiveObject | undefined, cluster: Cluster): Promise<void> {
  try {
    await cluster.create(idOf(successor), successor, { dryRun: true });
  } catch (error) {
    if (error instanceof ClusterFailure && (error.status === 409 || error.status === 404)) return;
    if (!(isOverQuota(error) && old && (await fitsOnceGone(error, successor, old, cluster)))) throw error;
  }
}

/** Whether the successor asks only for what the old object will free, and no quota is over its limit as it is. */
async function fitsOnceGone(
  { message }: ClusterFailure,
  successor: LiveObject,
  old: LiveObject,
  cluster: Cluster,
): Promise<boolean> {
  const [plural, group] = [(await cluster.served()).resourceOf(old)?.plural, groupOf(old.apiVersion)];
  const isSameType = get(old, 'spec.type') === (get(successor, 'spec.type') ?? 'ClusterIP');
  const freed = [
    ...(group ? [`count/${plural}.${group}`] : [`count/${plural}`, `${plural}`]),
    ...(old.kind === 'Service' && isSameType ? ['services.loadbalancers', 'services.nodeports'] : []),
  ];
  const asked = /requested: (\S+),/.exec(message)?.[1]?.split(',') ?? [''];
  const quotas = await unlessForbidden(cluster.list(QUOTA, { namespace: old.metadata.namespace }), undefined);
  const isWithin = (quota: LiveObject, name: string): boolean =>
    (parseQuantity(get(quota, ['status', 'used', name])) ?? 0) <=
    (parseQuantity(get(quota, ['status', 'hard', name])) ?? Infinity);
  return (
    asked.every((amount) => freed.includes(amount.replace(/=.*/, ''))) &&
    quotas?.every((quota) => freed.every((name) => isWithin(quota, name))) === true
  );
}

// Why a live object is not ready, as its own status tells it.
import { compact, get, isString } from 'lodash-es';
import { count } from '../findings/words.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { groupKindOf } from './group-kind.ts';
import { STATEFUL_SET, VOLUME_CLAIM } from './kinds.ts';
import type { LiveObject } from './live-object.ts';

type Rule = (live: LiveObject) => string | undefined;

const RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ['Deployment.apps', byPods('spec.replicas', 'readyReplicas', 'updatedReplicas')],
  [STATEFUL_SET, byPods('spec.replicas', 'readyReplicas', 'updatedReplicas')],
  ['ReplicaSet.apps', byPods('spec.replicas', 'readyReplicas', 'replicas')],
  ['ReplicationController', byPods('spec.replicas', 'readyReplicas', 'replicas')],
  ['DaemonSet.apps', byPods('status.desiredNumberScheduled', 'numberReady', 'updatedNumberScheduled')],
  ['Job.batch', ofJob],
  ['Pod', ofPod],
  [VOLUME_CLAIM, ofClaim],
  ['Service', ofService],
]);

/** Whether Kubernetes itself gives this kind a state to wait for. */
export function hasReadiness(groupKind: string): boolean {
  return RULES.has(groupKind);
}

/** Undefined where it is ready, or has no such state. */
export function whyNotReady(live: LiveObject): string | undefined {
  return whyNotGone(live) ?? (RULES.get(groupKindOf(live)) ?? ofCustomResource)(live);
}

/** Undefined where no one has asked to delete it. */
export function whyNotGone(live: LiveObject): string | undefined {
  if (!live.metadata.deletionTimestamp) return undefined;
  const finalizers = ['metadata.finalizers', 'spec.finalizers']
    .flatMap((path): unknown => get(live, path) ?? [])
    .filter((name) => typeof name === 'string');
  if (finalizers.length === 0) return 'it is being deleted';
  return `it is being deleted, and waits for the finalizer${finalizers.length > 1 ? 's' : ''} ${finalizers.join(', ')}`;
}

/** The reason and the message of a condition, if it has this status. */
export function conditionOf(live: LiveObject, type: string, status: 'True' | 'False'): string | undefined {
  const found = mapsAt(live, 'status.conditions').find((each) => each.type === type && each.status === status);
  return found && (reasonIn(found) || `${type} is ${status}`);
}

export function reasonIn({ reason, message }: Fields): string {
  return compact([reason, message].filter(isString)).join(': ');
}

export function mapsAt(live: Fields, path: string): Fields[] {
  const list = get(live, path);
  return Array.isArray(list) ? list.filter(isFields) : [];
}

function byPods(wantedPath: string, readyKey: string, updatedKey: string): Rule {
  return (live) => {
    const [wanted = 0, ready = 0, updated = 0, total = 0] = [
      wantedPath,
      `status.${readyKey}`,
      `status.${updatedKey}`,
      'status.replicas',
    ].map((path) => Number(get(live, path) ?? 0));
    // Such a workload leaves old pods on purpose.
    const strategy = 'spec.updateStrategy';
    const keepsOld = get(live, `${strategy}.type`) === 'OnDelete' || get(live, `${strategy}.rollingUpdate.partition`);
    const isRolling = !keepsOld && (updated < wanted || total > updated);
    if (ready >= wanted && !isRolling) return undefined;
    const state = `${ready} of ${count(Math.max(wanted, total), 'pod')} ready`;
    return isRolling && (total > updated || ready > updated) ? `${state}, ${updated} up to date` : state;
  };
}

function ofJob(live: LiveObject): string | undefined {
  if (conditionOf(live, 'Complete', 'True')) return undefined;
  const failure = conditionOf(live, 'Failed', 'True') ?? conditionOf(live, 'FailureTarget', 'True');
  return failure ? `it has failed: ${failure}` : 'it has not finished';
}

function ofPod(live: LiveObject): string | undefined {
  const phase = get(live, 'status.phase');
  if (phase === 'Succeeded' || conditionOf(live, 'Ready', 'True')) return undefined;
  return phase === 'Failed' ? 'it has failed' : 'it is not ready';
}

function ofClaim(live: LiveObject): string | undefined {
  if (get(live, 'status.phase') === 'Bound') return undefined;
  const storageClass = get(live, 'spec.storageClassName');
  const ofClass = typeof storageClass === 'string' && storageClass ? ` of the class ${storageClass}` : '';
  return `it is not bound to a volume${ofClass}`;
}

function ofService(live: LiveObject): string | undefined {
  const hasAddress = ['status.loadBalancer.ingress[0]', 'spec.externalIPs[0]'].some((path) => get(live, path));
  return get(live, 'spec.type') === 'LoadBalancer' && !hasAddress ? 'its load balancer has no address' : undefined;
}

/** The conditions that Helm 4 waits on. */
function ofCustomResource(live: LiveObject): string | undefined {
  const told =
    conditionOf(live, 'Stalled', 'True') ??
    conditionOf(live, 'Ready', 'False') ??
    conditionOf(live, 'Reconciling', 'True');
  return told && `it is not ready: ${told}`;
}

// A chart that sets `replicas` beside an autoscaler would take the workload back to that count on every upgrade.
import { get, has } from 'lodash-es';
import type { ObjectId } from '../../findings/finding.ts';
import type { Path } from '../../findings/path.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { HELM_MANAGER, idOf, OUR_MANAGER, type LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { POD_SPECS } from '../../kubernetes/pod-specs.ts';
import type { Reader } from '../../manifest/reader.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Resource } from '../resource.ts';
import type { HeldBack, Pin, PinFacts } from './pin.ts';
import { pinnable, twinAmong, type Applying, type Pinnable } from '../shared/pinnable.ts';

export const AUTOSCALER = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' };
const REPLICAS: Path = ['spec', 'replicas'];
const TARGET: Path = ['spec', 'scaleTargetRef'];

export interface Scaling extends Pick<Applying, 'applyMethod' | 'earlyHooks'> {
  /** The live ones in the workloads' namespaces, whoever made them. */
  readonly autoscalers: readonly LiveObject[];
}

export const pinReplicas: Pin<Scaling> = {
  name: 'pin-replicas',
  needsLive: setsReplicas,
  run(resources, facts) {
    const scalers = stayingAutoscalers(resources, facts);
    const heldBack = rescaled(resources, facts).flatMap((workload) => {
      const scaler = scalers.find(({ namespace, target }) => isTarget(workload.id, namespace, target));
      // Only a scaler that runs another, as KEDA does, goes down to 0. Otherwise a person has, and the autoscaler rests.
      return scaler && (countOf(workload.live) !== 0 || scaler.hasOwner) ? keepCount(workload, facts) : [];
    });
    return { heldBack };
  },
};

/** A count of 0 is how a user stops a workload, autoscaler or not. */
function setsReplicas(object: Reader): boolean {
  if (isCrd(object) || object.typeAt(['spec']) !== 'map' || object.typeAt(REPLICAS) !== 'scalar') return false;
  return object.get(REPLICAS) !== 0;
}

/** The workloads whose live count is not of Helm's making. Only for these must the autoscalers be read. */
export function rescaled(resources: readonly Resource[], facts: PinFacts): Pinnable[] {
  return pinnable(resources.filter(setsReplicas), facts).filter(({ object, live }) => {
    const stored = twinAmong(facts.stored ?? [], object, facts)?.get(REPLICAS);
    return typeof countOf(live) === 'number' && (countOf(live) !== stored || isSetByOther(live));
  });
}

function keepCount({ id, resource, live }: Pinnable, { applyMethod, earlyHooks }: Scaling): HeldBack[] {
  const count = countOf(live) as number;
  const why = `keeps the ${count} replicas that its autoscaler chose`;
  // The autoscaler goes on while hooks run. A server-side apply leaves another manager's field as it is by then,
  // where a client-side one would reset a count that is left out to 1.
  if (applyMethod === 'server-side' && isSetByOther(live) && earlyHooks.some((hook) => POD_SPECS.has(hook.groupKind)))
    resource.delete(REPLICAS, why);
  else if (resource.get(REPLICAS) !== count) resource.set(REPLICAS, count, why);
  else return [];
  return [{ id, why }];
}

function countOf(live: LiveObject): unknown {
  return get(live, REPLICAS);
}

function isSetByOther({ metadata: { managedFields = [] } }: LiveObject): boolean {
  return managedFields.some(
    ({ manager, fieldsV1 }) =>
      manager !== HELM_MANAGER && manager !== OUR_MANAGER && has(fieldsV1, ['f:spec', 'f:replicas']),
  );
}

interface Autoscaler {
  readonly namespace: string | undefined;
  readonly target: Fields | undefined;
  readonly hasOwner: boolean;
}

/** One goes if the release drops it, or drops what owns it. The chart may also point it at another workload. */
function stayingAutoscalers(resources: readonly Resource[], facts: PinFacts & Scaling): Autoscaler[] {
  if (facts.autoscalers.length === 0) return [];
  const next = new Map(resources.map((each) => [objectKey(facts.place(each.object)), each]));
  const stored = new Set(facts.stored?.map((each) => objectKey(facts.place(each))));
  const leaves = (id: ObjectId): boolean => stored.has(objectKey(id)) && !next.has(objectKey(id));
  return facts.autoscalers.flatMap((live) => {
    const { namespace, ownerReferences = [] } = live.metadata;
    if (leaves(idOf(live)) || ownerReferences.some((owner) => leaves({ ...owner, namespace }))) return [];
    const target = (next.get(objectKey(idOf(live)))?.get(TARGET) ?? get(live, TARGET)) as Fields | undefined;
    return { namespace, target, hasOwner: ownerReferences.length > 0 };
  });
}

function isTarget(id: ObjectId, namespace: string | undefined, target: Fields | undefined): boolean {
  return namespace === id.namespace && target?.kind === id.kind && target.name === id.name;
}

// Under Argo CD a workload's `replicas` is left out where an autoscaler sets it. Else each sync would undo the scaling.
import { get, has } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { ITEM_KEYS, itemIdentityOf } from '../../kubernetes/pod-lists.ts';
import type { Scopes } from '../../kubernetes/scopes.ts';
import { isPatchedField } from '../../manifest/patched.ts';
import { isFields, type Value } from '../../yaml/value.ts';
import type { Resource } from '../resource.ts';
import { podSpecsIn } from './pod-specs.ts';
import { hasSyncOption, markServerSide } from './sync-options.ts';
import { isOrdinary } from './sync-order.ts';

export const REPLICAS: Path = ['spec', 'replicas'];

const AUTOSCALERS = ['HorizontalPodAutoscaler.autoscaling', 'ScaledObject.keda.sh'];
/** The kinds that need no `replicas`, and then start with one. */
const SCALABLE = ['Deployment.apps', 'StatefulSet.apps', 'ReplicaSet.apps', 'Rollout.argoproj.io'];
/** The sync options under which an object is not applied server-side. */
const NOT_SERVER_SIDE = ['ServerSideApply=false', 'Replace=true', 'Force=true'];

/** Those that state a count though an autoscaler of the stream scales them. A count of 0 is how a user stops one. */
export function autoscaledWorkloads(
  resources: readonly Resource[],
  scopes: Scopes,
  namespace: string | undefined,
): Resource[] {
  const keyOf = (id: Resource['id']): string =>
    objectKey({ ...id, namespace: scopes.effectiveNamespace(id, namespace) });
  const targets = new Set(
    resources
      .filter((each) => AUTOSCALERS.includes(each.groupKind) && isOrdinary(each))
      .map((scaler) => {
        const field = (name: string): string | undefined => scaler.string(['spec', 'scaleTargetRef', name]);
        const type = { apiVersion: field('apiVersion') ?? 'apps/v1', kind: field('kind') ?? 'Deployment' };
        return keyOf({ ...type, namespace: scaler.id.namespace, name: field('name') });
      }),
  );
  return resources.filter(
    (each) =>
      SCALABLE.includes(each.groupKind) &&
      targets.has(keyOf(each.id)) &&
      isOrdinary(each) &&
      ![undefined, 0].includes(each.get(REPLICAS) as number | undefined) &&
      !isPatchedField(each.object.given, REPLICAS),
  );
}

/**
 * A client-side apply deletes a field that has left the manifest, and the count falls to 1. A server-side apply keeps
 * one that the autoscaler has written. So the count can go only from a workload that can be applied server-side.
 */
export function mayLeaveOutReplicas(workload: Resource): boolean {
  return !NOT_SERVER_SIDE.some((option) => hasSyncOption(workload, option)) && !repeatsListKeys(workload);
}

export function leaveOutReplicas(workload: Resource): void {
  workload.delete(REPLICAS, 'left the count to the autoscaler');
  markServerSide(workload);
}

/** A field that has left the manifest stays only if another has written it since. A count of 1 comes back by itself. */
export function survivesLeavingOut(live: LiveObject): boolean {
  const writers = (live.metadata.managedFields ?? []).filter(({ fieldsV1 }) => has(fieldsV1, ['f:spec', 'f:replicas']));
  return (
    get(live, REPLICAS, 1) === 1 || writers.length === 0 || writers.some(({ subresource }) => subresource === 'scale')
  );
}

/** `otherwise` leads up to the cure that always works. */
export function warnOfResets(workload: Resource, otherwise: string): void {
  workload.warn(
    REPLICAS,
    'each sync takes the workload back to this count, whatever its autoscaler chose',
    `${otherwise} list /spec/replicas in the Application's ignoreDifferences, with the sync option RespectIgnoreDifferences=true.`,
  );
}

/** A server-side apply refuses an item that stands twice in a list with keys, such as a variable or a host alias. */
function repeatsListKeys(workload: Resource): boolean {
  const repeatsIn = (value: Value | undefined, name: string): boolean => {
    if (isFields(value)) return Object.entries(value).some(([key, field]) => repeatsIn(field, key));
    if (!Array.isArray(value)) return false;
    const keys = ITEM_KEYS.has(name) ? value.map((item) => itemIdentityOf(name, item)) : [];
    return new Set(keys).size < keys.length || value.some((item) => repeatsIn(item, ''));
  };
  return podSpecsIn(workload).some((podSpec) => repeatsIn(workload.get(podSpec), ''));
}

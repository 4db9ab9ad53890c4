// What is safe where the server says that a field cannot change. The server decides whether; this table decides how.
import { get, omit } from 'lodash-es';
import { someOf } from '../findings/words.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import type { Cause, LiveMetadata, LiveObject } from '../kubernetes/live-object.ts';
import type { Fields } from '../yaml/value.ts';
import type { Observed } from './facts.ts';

interface Row {
  /** A refusal of any other field comes from a policy of the cluster's, which is not ours to get round. */
  readonly fields: RegExp;
  /** `delete` is for what would start to run at once, and so is left for Helm to create after its hooks. */
  readonly way: 'hand-over' | 'remake' | 'delete';
  /** What would be lost all the same. */
  risk?(live: LiveObject): string | undefined;
}

const BINDING: Row = { fields: /^roleRef/, way: 'remake' };
const KEYS: Row = { fields: /^(?:type|data|binaryData|immutable)/, way: 'remake' };

const ROWS: Readonly<Record<string, Row>> = {
  'Deployment.apps': { fields: /^spec\.selector/, way: 'hand-over' },
  'DaemonSet.apps': { fields: /^spec\.selector/, way: 'hand-over' },
  'StatefulSet.apps': {
    fields: /^spec(?:$|\.(?:selector|serviceName|podManagementPolicy|volumeClaimTemplates))/,
    way: 'hand-over',
  },
  'RoleBinding.rbac.authorization.k8s.io': BINDING,
  'ClusterRoleBinding.rbac.authorization.k8s.io': BINDING,
  ConfigMap: KEYS,
  Secret: KEYS,
  'StorageClass.storage.k8s.io': {
    fields: /^(?:parameters|provisioner|reclaimPolicy|volumeBindingMode)/,
    way: 'remake',
  },
  'PriorityClass.scheduling.k8s.io': { fields: /^(?:value|preemptionPolicy)/i, way: 'remake' },
  'IngressClass.networking.k8s.io': { fields: /^spec\.controller/, way: 'remake' },
  'CSIDriver.storage.k8s.io': { fields: /^spec\./, way: 'remake' },
  'RuntimeClass.node.k8s.io': { fields: /^handler/, way: 'remake' },
  Service: { fields: /^spec\./, way: 'remake', risk: outsideAddress },
  'Job.batch': {
    fields: /^spec\./,
    way: 'delete',
    risk: (live) => (hasEnded(live) ? undefined : 'it is still running'),
  },
  Pod: { fields: /^spec/, way: 'delete', risk: () => 'it would be stopped' },
};

export function isHandedOverKind(groupKind: string): boolean {
  return ROWS[groupKind]?.way === 'hand-over';
}

function outsideAddress(live: LiveObject): string | undefined {
  const isOutside =
    ['LoadBalancer', 'NodePort'].includes(get(live, 'spec.type') as string) || get(live, 'spec.externalIPs');
  return isOutside ? 'it may lose its outside address' : undefined;
}

export function hasEnded(job: LiveObject): boolean {
  const conditions = get(job, 'status.conditions', []) as Fields[];
  return conditions.some(({ type, status }) => (type === 'Complete' || type === 'Failed') && status === 'True');
}

export interface Obstacle {
  readonly live: LiveObject;
  /** `spec.selector cannot change`. */
  readonly reason: string;
  readonly way: Row['way'];
  readonly risk: string | undefined;
}

/** Undefined where no fixed field is in the way. */
export function obstacleOf(observed: Observed): Obstacle | undefined {
  const { id, live, trial } = observed;
  const causes = trial.kind === 'blocked' ? trial.fixed : staysHeadless(observed);
  if (!live || causes.length === 0) return undefined;
  const fields = [...new Set(causes.map(({ field }) => field).filter((field) => /^\w/.test(field)))];
  const reason =
    fields.length > 0
      ? `${someOf(fields)} cannot change`
      : `the cluster refuses to change it in place (${causes[0]?.message})`;
  const row = ROWS[groupKindOf(id)];
  if (row && causes.every(({ field }) => row.fields.test(field)))
    return { live, reason, way: row.way, risk: row.risk?.(live) };
  return { live, reason, way: row?.way ?? 'remake', risk: 'what it holds or runs may be lost' };
}

/** The server takes a cluster IP that is left out for one that is to stay, and so has no objection. */
function staysHeadless({ id, stored, wanted, live, trial }: Observed): Cause[] {
  const [had, present, next] = [stored, live, wanted].map((each) => get(each, 'spec.clusterIP') as unknown);
  const stays =
    groupKindOf(id) === 'Service' && trial.kind === 'accepted' && get(trial.result, 'spec.clusterIP') === 'None';
  return stays && had === 'None' && present === 'None' && !next
    ? [{ reason: '', field: 'spec.clusterIP', message: '' }]
    : [];
}

const SERVERS_OWN = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'deletionTimestamp',
  'deletionGracePeriodSeconds',
  'finalizers',
];

/** The metadata of an object that takes this one's place. It keeps the record of who wrote which field. */
export function inheritedMetadata({ metadata }: LiveObject): LiveMetadata {
  return omit(metadata, SERVERS_OWN) as LiveMetadata;
}

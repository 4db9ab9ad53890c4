// What the API server's Go code decides and its OpenAPI does not say. A type is named as in Schema's `name`.
import type { Path } from '../../findings/path.ts';

export interface OnlyValue {
  /** From a value of the type. An absent or empty value there gets the legal one by default. */
  readonly path: Path;
  readonly value: string | number;
  /** The `kind` that the value must state for the row to count. */
  readonly kind?: string;
}

const RBAC_GROUP = 'rbac.authorization.k8s.io';
const ALWAYS_RESTARTS: readonly OnlyValue[] = [{ path: ['template', 'spec', 'restartPolicy'], value: 'Always' }];

/** The fields of each type that have one legal value. */
export const ONLY_VALUES: ReadonlyMap<string, readonly OnlyValue[]> = new Map<string, readonly OnlyValue[]>([
  ['Container', ['livenessProbe', 'startupProbe'].map((probe) => ({ path: [probe, 'successThreshold'], value: 1 }))],
  ['DaemonSetSpec', ALWAYS_RESTARTS],
  ['DeploymentSpec', ALWAYS_RESTARTS],
  ['ReplicaSetSpec', ALWAYS_RESTARTS],
  ['ReplicationControllerSpec', ALWAYS_RESTARTS],
  ['StatefulSetSpec', ALWAYS_RESTARTS],
  ['RoleRef', [{ path: ['apiGroup'], value: RBAC_GROUP }]],
  [
    'Subject',
    [
      { kind: 'ServiceAccount', path: ['apiGroup'], value: '' },
      { kind: 'User', path: ['apiGroup'], value: RBAC_GROUP },
      { kind: 'Group', path: ['apiGroup'], value: RBAC_GROUP },
    ],
  ],
]);

/** Go reads a null item as an empty one, which for these types is valid and has a meaning, such as "all traffic". */
export const MEANINGFUL_WHEN_EMPTY: ReadonlySet<string> = new Set([
  'IngressTLS',
  'LabelSelector',
  'NetworkPolicyEgressRule',
  'NetworkPolicyIngressRule',
  'NetworkPolicyPort',
  'NodeSelectorTerm',
  'TopologySelectorTerm',
]);

/** The server refuses two items of these types with one key however they are applied, so it has never stored them. */
export const NEVER_STORED_TWICE: ReadonlySet<string> = new Set([
  'Container',
  'MutatingWebhook',
  'ServicePort',
  'TopologySpreadConstraint',
  'ValidatingWebhook',
  'Volume',
  'VolumeDevice',
  'VolumeMount',
]);

/** Older servers did not validate the pod template of this kind, and so stored duplicates of any type in it. */
export const ONCE_UNVALIDATED = 'StatefulSet.apps';

/** OpenAPI leaves these untyped. A map there is a schema, and so is each map in a list there. */
export const HOLDS_JSON_SCHEMA: ReadonlySet<string> = new Set([
  'JSONSchemaPropsOrArray',
  'JSONSchemaPropsOrBool',
  'JSONSchemaPropsOrStringArray',
]);

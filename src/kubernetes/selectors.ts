// Where Kubernetes' own kinds hold labels and selectors. Every value in them must be a string.
import { EACH, type Path } from '../findings/path.ts';
import { WEBHOOK_CONFIGURATIONS } from './kinds.ts';

export interface LabelPlace {
  /** It may hold EACH. */
  readonly path: Path;
  /**
   * `map`: label values by key. `selector`: `matchLabels` and `matchExpressions`.
   * `requirements`: a list whose items each have a `key` and `values`.
   */
  readonly form: 'map' | 'selector' | 'requirements';
  /** Whose labels they are. */
  readonly of: 'pods' | 'nodes' | 'namespaces' | 'others';
}

const map = (of: LabelPlace['of'], ...path: Path): LabelPlace => ({ path, form: 'map', of });
const selector = (of: LabelPlace['of'], ...path: Path): LabelPlace => ({ path, form: 'selector', of });
const requirements = (of: LabelPlace['of'], ...path: Path): LabelPlace => ({ path, form: 'requirements', of });

function below(base: Path, places: readonly LabelPlace[]): LabelPlace[] {
  return places.map((place) => ({ ...place, path: [...base, ...place.path] }));
}

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

const NODE_TERMS = [requirements('nodes', 'nodeSelectorTerms', EACH, 'matchExpressions')];
const POD_TERM = [selector('pods', 'labelSelector'), selector('namespaces', 'namespaceSelector')];
const PEER = [selector('pods', 'podSelector'), selector('namespaces', 'namespaceSelector')];
const ADMISSION = [selector('namespaces', 'namespaceSelector'), selector('others', 'objectSelector')];
const OWN_PODS = selector('pods', 'spec', 'selector');
const VOLUMES = selector('others', 'spec', 'selector');

/** From the root of a pod spec. */
export const POD_SPEC_SELECTORS: readonly LabelPlace[] = [
  map('nodes', 'nodeSelector'),
  ...below(['affinity', 'nodeAffinity', REQUIRED], NODE_TERMS),
  requirements('nodes', 'affinity', 'nodeAffinity', PREFERRED, EACH, 'preference', 'matchExpressions'),
  ...['podAffinity', 'podAntiAffinity'].flatMap((key) => [
    ...below(['affinity', key, REQUIRED, EACH], POD_TERM),
    ...below(['affinity', key, PREFERRED, EACH, 'podAffinityTerm'], POD_TERM),
  ]),
  selector('pods', 'topologySpreadConstraints', EACH, 'labelSelector'),
  ...below(['volumes', EACH, 'ephemeral', 'volumeClaimTemplate'], [VOLUMES]),
  selector('others', 'volumes', EACH, 'projected', 'sources', EACH, 'clusterTrustBundle', 'labelSelector'),
];

const POD_TEMPLATE = below(['spec', 'template', 'spec'], POD_SPEC_SELECTORS);
const WORKLOAD = [OWN_PODS, ...POD_TEMPLATE];

/** `v2beta1` has a metric's selector one level higher than `v2`. */
const METRICS = ['pods', 'object', 'external'].flatMap((source) =>
  below(
    ['spec', 'metrics', EACH, source],
    [selector('others', 'metric', 'selector'), selector('others', 'selector'), selector('others', 'metricSelector')],
  ),
);

const admissionKinds = (...kinds: string[]): string[] => kinds.map((kind) => `${kind}.admissionregistration.k8s.io`);

const ROWS: readonly (readonly [groupKinds: readonly string[], places: readonly LabelPlace[]])[] = [
  [['Pod'], below(['spec'], POD_SPEC_SELECTORS)],
  [['PodTemplate'], below(['template', 'spec'], POD_SPEC_SELECTORS)],
  [['Service'], [map('pods', 'spec', 'selector')]],
  [['ReplicationController'], [map('pods', 'spec', 'selector'), ...POD_TEMPLATE]],
  [['DaemonSet', 'Deployment', 'ReplicaSet'].flatMap((kind) => [`${kind}.apps`, `${kind}.extensions`]), WORKLOAD],
  [['StatefulSet.apps'], [...WORKLOAD, ...below(['spec', 'volumeClaimTemplates', EACH], [VOLUMES])]],
  [['Job.batch', 'Job.extensions'], WORKLOAD],
  [['CronJob.batch'], below(['spec', 'jobTemplate'], WORKLOAD)],
  [['PodDisruptionBudget.policy', 'PodPreset.settings.k8s.io'], [OWN_PODS]],
  [
    ['NetworkPolicy.networking.k8s.io', 'NetworkPolicy.extensions'],
    [
      selector('pods', 'spec', 'podSelector'),
      ...below(['spec', 'ingress', EACH, 'from', EACH], PEER),
      ...below(['spec', 'egress', EACH, 'to', EACH], PEER),
    ],
  ],
  [['PersistentVolumeClaim'], [VOLUMES]],
  [['PersistentVolume'], below(['spec', 'nodeAffinity', 'required'], NODE_TERMS)],
  [['StorageClass.storage.k8s.io'], [requirements('nodes', 'allowedTopologies', EACH, 'matchLabelExpressions')]],
  [['CSIStorageCapacity.storage.k8s.io'], [selector('nodes', 'nodeTopology')]],
  [['RuntimeClass.node.k8s.io'], [map('nodes', 'scheduling', 'nodeSelector')]],
  [['ResourceSlice.resource.k8s.io'], below(['spec', 'nodeSelector'], NODE_TERMS)],
  [['ResourceQuota'], [requirements('others', 'spec', 'scopeSelector', 'matchExpressions')]],
  [['ClusterRole.rbac.authorization.k8s.io'], [selector('others', 'aggregationRule', 'clusterRoleSelectors', EACH)]],
  [['HorizontalPodAutoscaler.autoscaling'], METRICS],
  [WEBHOOK_CONFIGURATIONS, below(['webhooks', EACH], ADMISSION)],
  [
    admissionKinds('MutatingAdmissionPolicy', 'ValidatingAdmissionPolicy'),
    below(['spec', 'matchConstraints'], ADMISSION),
  ],
  [
    admissionKinds('MutatingAdmissionPolicyBinding', 'ValidatingAdmissionPolicyBinding'),
    [...below(['spec', 'matchResources'], ADMISSION), selector('others', 'spec', 'paramRef', 'selector')],
  ],
];

const BY_KIND = new Map(ROWS.flatMap(([kinds, places]) => kinds.map((kind) => [kind, places] as const)));

/** The selectors of a built-in kind. A custom resource has none that we know. */
export function selectorsOf(groupKind: string): readonly LabelPlace[] {
  return BY_KIND.get(groupKind) ?? [];
}

/** Where a kind selects pods. A PodMonitor is the one custom resource that is common enough to be known. */
export function podSelectorPlacesOf(groupKind: string): readonly LabelPlace[] {
  if (groupKind === 'PodMonitor.monitoring.coreos.com') return [OWN_PODS];
  return selectorsOf(groupKind).filter(({ of }) => of === 'pods');
}

/** The maps of label values, and the lists of them, that a place holds. The patterns may hold EACH. */
export function valueHoldersOf({ path, form }: LabelPlace): Path[] {
  if (form === 'map') return [path];
  if (form === 'requirements') return [[...path, EACH, 'values']];
  return [
    [...path, 'matchLabels'],
    [...path, 'matchExpressions', EACH, 'values'],
  ];
}

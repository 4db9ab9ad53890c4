// From Kubernetes' deprecated API migration guide, and for alpha versions and admission policies from its source.

/** `rename` needs only the new `apiVersion`; `none` has no successor that means the same. */
export type ConversionName =
  | 'rename'
  | 'none'
  | 'workload'
  | 'ingress'
  | 'rbac'
  | 'disruption-budget'
  | 'autoscaler'
  | 'crd'
  | 'cron-job'
  | 'webhooks'
  | 'policy-binding'
  | 'endpoint-slice'
  | 'priority-level'
  | 'pod-security-policy';

export interface RemovedApi {
  readonly apiVersion: string;
  readonly kinds: readonly string[];
  /** The first Kubernetes that does not serve it. */
  readonly removedIn: string;
  readonly successor?: string;
  readonly conversion: ConversionName;
}

type Row = readonly [
  group: string,
  version: string,
  kinds: string,
  removedIn: string,
  successor: string,
  ConversionName,
];

const RBAC = 'ClusterRole ClusterRoleBinding Role RoleBinding';
const WEBHOOKS = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';
const POLICY = 'ValidatingAdmissionPolicy';
const FLOW = 'flowcontrol.apiserver.k8s.io';

/** A successor with no slash is a version of the same group. */
const ROWS: readonly Row[] = [
  ['extensions', 'v1beta1', 'DaemonSet Deployment ReplicaSet', '1.16', 'apps/v1', 'workload'],
  ['apps', 'v1beta1', 'Deployment ReplicaSet StatefulSet', '1.16', 'v1', 'workload'],
  ['apps', 'v1beta2', 'DaemonSet Deployment ReplicaSet StatefulSet', '1.16', 'v1', 'workload'],
  ['extensions', 'v1beta1', 'NetworkPolicy', '1.16', 'networking.k8s.io/v1', 'rename'],
  ['extensions', 'v1beta1', 'PodSecurityPolicy', '1.16', '', 'pod-security-policy'],
  ['batch', 'v2alpha1', 'CronJob', '1.21', 'v1', 'cron-job'],
  ['admissionregistration.k8s.io', 'v1beta1', WEBHOOKS, '1.22', 'v1', 'webhooks'],
  ['apiextensions.k8s.io', 'v1beta1', 'CustomResourceDefinition', '1.22', 'v1', 'crd'],
  ['apiregistration.k8s.io', 'v1beta1', 'APIService', '1.22', 'v1', 'rename'],
  // v1 needs a signer, and choosing one is a decision about trust.
  ['certificates.k8s.io', 'v1beta1', 'CertificateSigningRequest', '1.22', '', 'none'],
  ['coordination.k8s.io', 'v1beta1', 'Lease', '1.22', 'v1', 'rename'],
  ['extensions', 'v1beta1', 'Ingress', '1.22', 'networking.k8s.io/v1', 'ingress'],
  ['networking.k8s.io', 'v1beta1', 'Ingress', '1.22', 'v1', 'ingress'],
  ['networking.k8s.io', 'v1beta1', 'IngressClass', '1.22', 'v1', 'rename'],
  ['rbac.authorization.k8s.io', 'v1alpha1', RBAC, '1.23', 'v1', 'rbac'],
  ['rbac.authorization.k8s.io', 'v1beta1', RBAC, '1.22', 'v1', 'rename'],
  ['scheduling.k8s.io', 'v1alpha1', 'PriorityClass', '1.23', 'v1', 'rename'],
  ['scheduling.k8s.io', 'v1beta1', 'PriorityClass', '1.22', 'v1', 'rename'],
  ['storage.k8s.io', 'v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', '1.22', 'v1', 'rename'],
  ['autoscaling', 'v2beta1', 'HorizontalPodAutoscaler', '1.25', 'v2', 'autoscaler'],
  ['batch', 'v1beta1', 'CronJob', '1.25', 'v1', 'rename'],
  ['discovery.k8s.io', 'v1beta1', 'EndpointSlice', '1.25', 'v1', 'endpoint-slice'],
  // v1 needs fields that only the reporter of an event knows.
  ['events.k8s.io', 'v1beta1', 'Event', '1.25', '', 'none'],
  ['node.k8s.io', 'v1beta1', 'RuntimeClass', '1.25', 'v1', 'rename'],
  ['policy', 'v1beta1', 'PodDisruptionBudget', '1.25', 'v1', 'disruption-budget'],
  ['policy', 'v1beta1', 'PodSecurityPolicy', '1.25', '', 'pod-security-policy'],
  ['autoscaling', 'v2beta2', 'HorizontalPodAutoscaler', '1.26', 'v2', 'rename'],
  [FLOW, 'v1beta1', 'FlowSchema PriorityLevelConfiguration', '1.26', 'v1', 'priority-level'],
  ['storage.k8s.io', 'v1beta1', 'CSIStorageCapacity', '1.27', 'v1', 'rename'],
  [FLOW, 'v1beta2', 'FlowSchema PriorityLevelConfiguration', '1.29', 'v1', 'priority-level'],
  [FLOW, 'v1beta3', 'FlowSchema PriorityLevelConfiguration', '1.32', 'v1', 'priority-level'],
  ['admissionregistration.k8s.io', 'v1alpha1', POLICY, '1.32', 'v1', 'rename'],
  ['admissionregistration.k8s.io', 'v1alpha1', `${POLICY}Binding`, '1.32', 'v1', 'policy-binding'],
  ['admissionregistration.k8s.io', 'v1beta1', `${POLICY} ${POLICY}Binding`, '1.34', 'v1', 'rename'],
];

export const REMOVED_APIS: readonly RemovedApi[] = ROWS.map(
  ([group, version, kinds, removedIn, successor, conversion]) => ({
    apiVersion: `${group}/${version}`,
    kinds: kinds.split(' '),
    removedIn,
    successor: successor === '' ? undefined : successor.includes('/') ? successor : `${group}/${successor}`,
    conversion,
  }),
);

export function removedApi(apiVersion: string | undefined, kind: string | undefined): RemovedApi | undefined {
  return REMOVED_APIS.find((api) => api.apiVersion === apiVersion && api.kinds.includes(kind ?? ''));
}

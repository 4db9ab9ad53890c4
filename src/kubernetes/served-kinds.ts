// Written by "npm run generate:scopes" from the discovery of Kubernetes 1.34.
import type { ScopeTable } from './scope-table.ts';

export const SERVED_KINDS: ScopeTable = {
  '': {
    Namespaced:
      'Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount',
    Cluster: 'ComponentStatus Namespace Node PersistentVolume',
  },
  'admissionregistration.k8s.io': {
    Cluster:
      'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration',
  },
  'apiextensions.k8s.io': { Cluster: 'CustomResourceDefinition' },
  'apiregistration.k8s.io': { Cluster: 'APIService' },
  apps: { Namespaced: 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet' },
  'authentication.k8s.io': { Cluster: 'SelfSubjectReview TokenReview' },
  'authorization.k8s.io': {
    Namespaced: 'LocalSubjectAccessReview',
    Cluster: 'SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview',
  },
  autoscaling: { Namespaced: 'HorizontalPodAutoscaler' },
  batch: { Namespaced: 'CronJob Job' },
  'certificates.k8s.io': {
    Cluster: 'CertificateSigningRequest ClusterTrustBundle',
    Namespaced: 'PodCertificateRequest',
  },
  'coordination.k8s.io': { Namespaced: 'Lease LeaseCandidate' },
  'discovery.k8s.io': { Namespaced: 'EndpointSlice' },
  'events.k8s.io': { Namespaced: 'Event' },
  'flowcontrol.apiserver.k8s.io': { Cluster: 'FlowSchema PriorityLevelConfiguration' },
  'internal.apiserver.k8s.io': { Cluster: 'StorageVersion' },
  'networking.k8s.io': { Cluster: 'IPAddress IngressClass ServiceCIDR', Namespaced: 'Ingress NetworkPolicy' },
  'node.k8s.io': { Cluster: 'RuntimeClass' },
  policy: { Namespaced: 'PodDisruptionBudget' },
  'rbac.authorization.k8s.io': { Cluster: 'ClusterRole ClusterRoleBinding', Namespaced: 'Role RoleBinding' },
  'resource.k8s.io': {
    Cluster: 'DeviceClass DeviceTaintRule ResourceSlice',
    Namespaced: 'ResourceClaim ResourceClaimTemplate',
  },
  'scheduling.k8s.io': { Cluster: 'PriorityClass' },
  'storage.k8s.io': {
    Cluster: 'CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass',
    Namespaced: 'CSIStorageCapacity',
  },
  'storagemigration.k8s.io': { Cluster: 'StorageVersionMigration' },
};

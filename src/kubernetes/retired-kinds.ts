import type { ScopeTable } from './scope-table.ts';

/** Kubernetes' own kinds that the server behind `served-kinds.ts` no longer has in any version. */
export const RETIRED_KINDS: ScopeTable = {
  'admissionregistration.k8s.io': { Cluster: 'ExternalAdmissionHookConfiguration InitializerConfiguration' },
  apps: { Namespaced: 'PetSet' },
  'auditregistration.k8s.io': { Cluster: 'AuditSink' },
  batch: { Namespaced: 'ScheduledJob' },
  extensions: {
    Namespaced: 'DaemonSet Deployment HorizontalPodAutoscaler Ingress Job NetworkPolicy ReplicaSet',
    Cluster: 'PodSecurityPolicy ThirdPartyResource',
  },
  'networking.k8s.io': { Cluster: 'ClusterCIDR' },
  policy: { Cluster: 'PodSecurityPolicy' },
  'resource.k8s.io': {
    Namespaced: 'PodScheduling PodSchedulingContext ResourceClaimParameters ResourceClassParameters',
    Cluster: 'ResourceClass',
  },
  'settings.k8s.io': { Namespaced: 'PodPreset' },
};

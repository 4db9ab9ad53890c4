import type { ScopeTable } from './scope-table.ts';

/** Kubernetes' own kinds that came after the server behind `served-kinds.ts`. From their source; no server was asked. */
export const NEWER_KINDS: ScopeTable = {
  'resource.k8s.io': { Cluster: 'ResourcePoolStatusRequest' },
  'scheduling.k8s.io': { Namespaced: 'PodGroup Workload' },
};

// The fixes that run only for Argo CD.
import type { Fix } from '../fix.ts';
import { addServerDefaults } from './add-server-defaults/index.ts';
import { addSyncOptions } from './add-sync-options.ts';
import { dropAutoscaledReplicas } from './drop-autoscaled-replicas.ts';
import { dropEmptyFields } from './drop-empty-fields/index.ts';
import { dropJobTtl } from './drop-job-ttl.ts';
import { orderHookNeeds } from './order-hook-needs.ts';
import { unhookData } from './unhook-data.ts';

const SKIPPABLE: readonly Fix[] = [
  // First, so that the others treat what it frees as the ordinary objects that they now are.
  unhookData,
  orderHookNeeds,
  dropJobTtl,
  dropAutoscaledReplicas,
  dropEmptyFields,
  addServerDefaults,
];

/** In running order. */
export const ARGOCD_FIXES: readonly Fix[] = [addSyncOptions, ...SKIPPABLE];

export const SKIPPABLE_ARGOCD_FIXES: readonly string[] = SKIPPABLE.map(({ name }) => name);

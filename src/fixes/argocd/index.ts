// The fixes that run only for Argo CD.
import type { Fix } from '../fix.ts';
import { addSyncOptions } from './add-sync-options.ts';

/** In running order. */
export const ARGOCD_FIXES: readonly Fix[] = [addSyncOptions];

export const SKIPPABLE_ARGOCD_FIXES: readonly string[] = [];

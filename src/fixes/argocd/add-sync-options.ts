import { isCrd } from '../../kubernetes/crd.ts';
import { DATA_KINDS } from '../../kubernetes/kinds.ts';
import type { Fix } from '../fix.ts';
import { markNeverPruned, markServerSide } from '../shared/sync-options.ts';

export const addSyncOptions: Fix = {
  name: 'add-sync-options',
  run(resources, { forArgoCd, options }) {
    if (!forArgoCd) return;
    for (const resource of resources) {
      // A client-side apply copies the object into an annotation, and a large CRD does not fit in one.
      if (isCrd(resource)) markServerSide(resource);
      if (options.protect && DATA_KINDS.has(resource.groupKind)) markNeverPruned(resource);
    }
  },
};

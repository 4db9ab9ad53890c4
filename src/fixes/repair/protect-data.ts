import { DATA_KINDS } from '../../kubernetes/kinds.ts';
import type { Fix } from '../fix.ts';
import { markKeep, ownsItsClaims, retainClaims } from '../shared/keep.ts';

export const protectData: Fix = {
  name: 'protect-data',
  run(resources, { options }) {
    if (!options.protect) return;
    for (const resource of resources) {
      if (DATA_KINDS.has(resource.groupKind)) markKeep(resource);
      else if (ownsItsClaims(resource)) retainClaims(resource);
    }
  },
};

import { DATA_KINDS } from '../../kubernetes/kinds.ts';
import { markKeep } from '../../manifest/keep.ts';
import type { Fix } from '../fix.ts';

export const protectData: Fix = {
  name: 'protect-data',
  run(resources, { options }) {
    if (options.protect) resources.filter(({ groupKind }) => DATA_KINDS.has(groupKind)).forEach(markKeep);
  },
};

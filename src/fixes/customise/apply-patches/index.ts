import type { Fix } from '../../fix.ts';

export const applyPatches: Fix = {
  name: 'apply-patches',
  isAsked: () => false,
  run() {},
};

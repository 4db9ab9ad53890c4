import type { Fix } from '../../fix.ts';

export const addMetadata: Fix = {
  name: 'add-metadata',
  isAsked: () => false,
  run() {},
};

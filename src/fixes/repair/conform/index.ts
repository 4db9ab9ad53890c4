import type { Fix } from '../../fix.ts';

export const conformFields: Fix = {
  name: 'conform',
  isAsked: () => false,
  run() {},
};

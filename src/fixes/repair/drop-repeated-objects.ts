import type { Fix } from '../fix.ts';

export const dropRepeatedObjects: Fix = {
  name: 'drop-repeated-objects',
  reportedAs: 'conform',
  isAsked: () => false,
  run() {},
};

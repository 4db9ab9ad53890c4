import type { Fix } from '../fix.ts';

export const setPodDefaults: Fix = {
  name: 'set-pod-defaults',
  isAsked: () => false,
  run() {},
};

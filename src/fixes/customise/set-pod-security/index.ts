import type { Fix } from '../../fix.ts';

export const setPodSecurity: Fix = {
  name: 'set-pod-security',
  isAsked: () => false,
  run() {},
};

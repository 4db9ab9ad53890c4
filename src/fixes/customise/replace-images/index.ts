import type { Fix } from '../../fix.ts';

export const replaceImages: Fix = {
  name: 'replace-images',
  isAsked: () => false,
  run() {},
};

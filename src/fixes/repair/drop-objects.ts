import { isMatch } from 'matcher';
import type { Fix } from '../fix.ts';

export const dropObjects: Fix = {
  name: 'drop-objects',
  run(resources, context) {
    for (const { kind, name } of context.options.drops) {
      const matching = resources.filter(
        ({ id, original, groupKind }) =>
          isMatch([id.kind, groupKind], kind) &&
          // A Namespace that was moved answers to both its names.
          isMatch([id.name ?? '', original.name ?? ''], name, { caseSensitive: true }),
      );
      for (const resource of matching) if (!resource.dropped) resource.drop(`left out by --drop ${kind}/${name}`);
      if (matching.length === 0 && resources.length > 0) {
        context.warn(`--drop ${kind}/${name} matches no object`, 'Check its spelling, or take the option away.');
      }
    }
  },
};

import type { Fix } from '../fix.ts';

export const dropObjects: Fix = {
  name: 'drop-objects',
  run(resources, context) {
    for (const { kind, name } of context.options.drops) {
      const matching = resources.filter((resource) => resource.isNamedBy([{ kind, name }]));
      for (const resource of matching) if (!resource.dropped) resource.drop(`left out by --drop ${kind}/${name}`);
      if (matching.length === 0 && resources.length > 0) {
        context.warn(`--drop ${kind}/${name} matches no object`, 'Check its spelling, or take the option away.');
      }
    }
  },
};

// Helm 4 holds these flags against its way of applying only once it has stored the revision and run the first hooks. No dry
// run gets that far, so these are the two rules of Helm's usage that we must know ourselves.
import type { Cure, Verdict } from '../steps.ts';

export const rejectedFlags: Cure = ({ method, verb, objects }): Verdict[] => {
  // An install heeds the flags only where it adopts an object.
  if (verb === 'install' && !objects.some(({ live }) => live)) return [];
  if (method.isServerSide && method.replaces)
    return [
      {
        do: 'refuse',
        problem: 'Helm cannot use --force-replace, since it applies this release server-side',
        remedy: 'Take --force-replace away, or add --server-side=false.',
      },
    ];
  if (!method.isServerSide && method.forcesConflicts)
    return [
      {
        do: 'refuse',
        problem: 'Helm cannot use --force-conflicts, since it applies this release client-side',
        remedy: 'Take --force-conflicts away, or add --server-side=true.',
      },
    ];
  return [];
};

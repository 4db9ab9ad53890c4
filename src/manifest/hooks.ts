// When Helm runs a hook.
import { HOOK } from '../kubernetes/annotations.ts';
import type { KubeObject } from './object.ts';

export function listIn(object: KubeObject, annotation: string): string[] {
  return (
    object
      .annotation(annotation)
      ?.split(',')
      .map((word) => word.trim().toLowerCase()) ?? []
  );
}

/** When a hook runs in this command: `pre-upgrade`, `post-upgrade`, both or never. */
export function eventsOf(hook: KubeObject, verb: string): string[] {
  return listIn(hook, HOOK).filter((event) => event === `pre-${verb}` || event === `post-${verb}`);
}

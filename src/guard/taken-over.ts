// Helm deletes what its stored manifest has, even where another release has taken the object over since.
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { describe, someOf } from '../findings/words.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { namesRelease, ownerOf, type ReleaseId } from '../kubernetes/ownership.ts';
import { annotateCommands } from './refusal.ts';

export interface TakenOver {
  readonly id: ObjectId;
  /** `shop in prod`. */
  readonly owner: string;
}

/** The other release whose marks a live object bears. This one must not delete it. */
export function otherOwnerOf(live: LiveObject | undefined, release: ReleaseId): string | undefined {
  return live && !namesRelease(live, release) ? ownerOf(live) || undefined : undefined;
}

/** `context` is the kubeconfig's, for the command that is offered. */
export function takenOverRefusal(objects: readonly TakenOver[], verb: string, context: string | undefined): Failure {
  const named = objects.map(({ id, owner }) => `${describe(id)} (release ${owner})`);
  const ids = objects.map(({ id }) => id);
  const remedy = [
    `"helm fixup ${verb}" leaves such an object alone. Or mark it, and run the same command again:`,
    ...annotateCommands(ids, context).map((command) => `  ${command}`),
    'For a deletion that is meant, pass --no-guard.',
  ];
  const message = `refused: this ${verb} would delete what another release now owns: ${someOf(named, 5)}`;
  return new Failure(message, remedy.join('\n'));
}

// The plan as plain Helm meets it: the objects at which it would stop half way, with no step to help it.
import { groupBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import type { Refusal } from '../findings/refusal.ts';
import { someOf } from '../findings/words.ts';
import { HOOK_DELETE_POLICY } from '../kubernetes/annotations.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { belongsTo } from '../kubernetes/ownership.ts';
import { eventsOf, listIn } from '../manifest/hooks.ts';
import type { KubeObject } from '../manifest/object.ts';
import { covers } from './client-patch.ts';
import { claimTemplates } from './cures/claim-templates.ts';
import { handOver } from './cures/hand-over.ts';
import { leftoverFields } from './cures/leftover-fields.ts';
import { leftoverHooks } from './cures/leftover-hooks.ts';
import { objections } from './cures/objections.ts';
import { ownConflicts } from './cures/own-conflicts.ts';
import { podNames } from './cures/pod-names.ts';
import { remake } from './cures/remake.ts';
import type { Facts, Observed } from './facts.ts';
import { obstacleOf } from './fixed-fields.ts';
import type { Step } from './steps.ts';

export interface Stop {
  readonly id: ObjectId;
  readonly live: LiveObject | undefined;
  /** Why Helm would stop: "spec.clusterIPs[0] cannot change". */
  readonly problem: string;
  /** What `helm fixup` would do about it, in order. Empty where it refuses too. */
  readonly steps: readonly Step[];
  /** The way on where `helm fixup` refuses too. A flag may be Helm's, or one of `helm fixup`. */
  readonly refusal?: Pick<Refusal, 'remedy' | 'flags'>;
}

const CURES = [claimTemplates, remake, handOver, podNames, leftoverFields, ownConflicts, leftoverHooks, objections];

export function stopsOf(facts: Facts): Stop[] {
  const verdicts = CURES.flatMap((cure) => cure(facts));
  const byObject = groupBy(verdicts, ({ id }) => (id ? objectKey(id) : ''));
  // Helm itself refuses a stranger's object before it writes anything.
  const isTaken = ({ live, stored }: Observed): boolean =>
    !live || stored !== undefined || belongsTo(live, facts.release) || facts.consent.takesOwnership;
  const objects = facts.objects.filter((each) => isTaken(each) && isRejected(each));
  // A server-side apply of a hook passes if it changes nothing.
  const hooks = facts.hooks.filter(
    ({ live, wanted }) => !(facts.method.isServerSide && covers(live?.spec, wanted.spec ?? {}) && live),
  );
  return [...objects, ...hooks].flatMap((observed): Stop[] => {
    const { id, live } = observed;
    const own = byObject[objectKey(id)] ?? [];
    const refusal = own.find((each) => each.do === 'refuse');
    if (refusal?.isOfRoles) return [];
    if (refusal) return [{ id, live, problem: refusal.problem, steps: [], refusal }];
    const ofClaims = claimTemplates({ ...facts, objects: [observed] });
    const steps = [...ofClaims, ...own].filter((each) => each.do !== 'refuse' && each.do !== 'warn');
    return steps.length > 0 ? [{ id, live, problem: problemOf(observed, facts), steps }] : [];
  });
}

/** For a hook that was an ordinary object. Helm would not stop at it, but would end without an object that is meant to last. */
export function stopsOfNewHook(hook: KubeObject, id: ObjectId): Stop[] {
  const isFleeting = listIn(hook, HOOK_DELETE_POLICY).includes('hook-succeeded') || ['Job', 'Pod'].includes(id.kind);
  if (isFleeting || eventsOf(hook, 'upgrade').join() !== 'pre-upgrade') return [];
  const problem = 'it becomes a hook, which Helm would create and then delete as having left the release';
  return [{ id, live: undefined, problem, steps: [] }];
}

function isRejected({ trial }: Observed): boolean {
  return trial.kind === 'accepted' ? trial.isForced : trial.kind !== 'same' && trial.kind !== 'open';
}

function problemOf(observed: Observed, { hooks }: Facts): string {
  const { trial } = observed;
  if (hooks.includes(observed)) return 'an earlier run has left this hook behind';
  if (trial.kind !== 'blocked') return 'the manifest conflicts with a write of an earlier Helm or a removed autoscaler';
  const clashing = someOf(trial.clashes.map(({ field }) => field || 'a field'));
  return obstacleOf(observed)?.reason ?? `${clashing} clashes with a field that is left over in the live object`;
}

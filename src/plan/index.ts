// Facts in, steps out. Nothing here asks or writes anything.
import { uniqBy } from 'lodash-es';
import type { Refusal } from '../findings/refusal.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { changesOf, hookRunsOf, type ObjectChange, type HookRun } from './changes.ts';
import { becomesHook } from './cures/becomes-hook.ts';
import { claimTemplates } from './cures/claim-templates.ts';
import { duplicates } from './cures/duplicates.ts';
import { handOver } from './cures/hand-over.ts';
import { leftBehind } from './cures/left-behind.ts';
import { leftoverFields } from './cures/leftover-fields.ts';
import { leftoverHooks } from './cures/leftover-hooks.ts';
import { namespaces } from './cures/namespaces.ts';
import { newKinds } from './cures/new-kinds.ts';
import { objections } from './cures/objections.ts';
import { ownConflicts } from './cures/own-conflicts.ts';
import { ownership } from './cures/ownership.ts';
import { podNames } from './cures/pod-names.ts';
import { rejectedFlags } from './cures/rejected-flags.ts';
import { remake } from './cures/remake.ts';
import { webhooks } from './cures/webhooks.ts';
import type { Facts } from './facts.ts';
import type { Cure, Step, Verdict, Warning } from './steps.ts';

/** Their steps are executed in this order. A cure without which plain Helm stops is listed in stops.ts too. */
const CURES: readonly Cure[] = [
  rejectedFlags,
  namespaces,
  ownership,
  newKinds,
  // Before the hand-over, so that no kill leaves the template larger than its claims.
  claimTemplates,
  remake,
  handOver,
  podNames,
  // These two work on the controller that the hand-over has made.
  leftoverFields,
  duplicates,
  ownConflicts,
  becomesHook,
  leftoverHooks,
  leftBehind,
  webhooks,
  objections,
];

export interface Plan {
  readonly verb: Facts['verb'] | 'uninstall';
  readonly steps: readonly Step[];
  readonly refusals: readonly Refusal[];
  readonly warnings: readonly Warning[];
  readonly changes: readonly ObjectChange[];
  readonly hooks: readonly HookRun[];
}

/** `earlier` is what was decided before the objects could be looked at. It comes first. */
export function makePlan(facts: Facts, earlier: readonly Verdict[] = []): Plan {
  const sorted = sortVerdicts([...earlier, ...CURES.flatMap((cure) => cure(facts))]);
  return {
    verb: facts.verb,
    ...sorted,
    changes: changesOf(facts, sorted.steps),
    hooks: hookRunsOf(facts),
  };
}

/** A plan that looks at no object. */
export function stepsOnly(verb: Plan['verb'], verdicts: readonly Verdict[]): Plan {
  return { verb, ...sortVerdicts(verdicts), changes: [], hooks: [] };
}

export function sortVerdicts(verdicts: readonly Verdict[]): Pick<Plan, 'steps' | 'refusals' | 'warnings'> {
  const steps = verdicts.filter((each) => each.do !== 'refuse' && each.do !== 'warn');
  return {
    // Two bindings may need one role.
    steps: uniqBy(steps, (step) => (step.do === 'create' ? objectKey(step.id) : step)),
    refusals: verdicts.filter((each) => each.do === 'refuse'),
    warnings: verdicts.filter((each) => each.do === 'warn'),
  };
}

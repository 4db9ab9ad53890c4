// The last check before any write: the server is asked whether it would take each step of the plan.
import { ClusterFailure, isForbidden } from '../../cluster/client.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { Refused, type Refusal } from '../../findings/refusal.ts';
import type { ObjectChange } from '../../plan/changes.ts';
import { sortVerdicts, type Plan } from '../../plan/index.ts';
import type { Step, Verdict } from '../../plan/steps.ts';
import type { Hide } from '../../secrets/hide.ts';
import type { Job } from '../job.ts';
import { kindOfStep } from './kinds.ts';
import type { Right } from './try-replace.ts';

const ASK = { remedy: 'Ask for that permission.', isOfRoles: true } as const;

/** Gives the plan without the steps that gave way to a warning, or throws the refusal. */
export async function checkPlan(plan: Plan, job: Job, hide: Hide, recorder: Recorder): Promise<Plan> {
  const checks = await Promise.all([
    ...plan.steps.map((step) => checkStep(step, job)),
    ...plan.changes.filter(({ action }) => action === 'delete').map((change) => checkDeletion(change, job)),
    plan.steps.some((step) => kindOfStep(step).needsLock) ? checkLock(job) : [],
  ]);
  const { steps, refusals, warnings } = sortVerdicts([...plan.refusals, ...plan.warnings, ...checks.flat()]);
  for (const { id, message, remedy } of warnings) recorder.warn(message, remedy, { id, source: undefined });
  const isPreview = job.session.mode !== 'run';
  const stopping = refusals.filter(({ isOfRoles }) => !(isOfRoles && isPreview));
  if (stopping.length > 0) throw new Refused(stopping.map((each) => ({ ...each, problem: hide(each.problem) })));
  if (refusals.length > 0)
    job.session.invocation.messages.note(
      'this user may not make these changes, so the server did not check them, and its defaults do not show',
    );
  return { ...plan, steps, refusals, warnings };
}

/** Gives the step with what stands against it, or the warning that takes its place. */
export async function checkStep(step: Step, job: Job): Promise<Verdict[]> {
  const kind = kindOfStep(step);
  const { id, why } = step;
  if (kind.needsStore && !job.store) {
    const problem = `this needs a change to the stored release (${why})`;
    return [step, { do: 'refuse', id, problem, remedy: 'That works only for releases in Secrets or ConfigMaps.' }];
  }
  try {
    return [step, ...((await kind.check(step, job)) ?? [])];
  } catch (error) {
    const refusal = await refusalFor(error, `cannot take the step "${why}"`, kind.rights(step, job), job);
    if (step.do === 'patch' && step.otherwise && !refusal.isOfRoles) return [{ do: 'warn', ...step.otherwise }];
    return [step, { ...refusal, id }];
  }
}

export async function checkLock(job: Job): Promise<Refusal[]> {
  const { lock } = job;
  return lock.try().then(
    () => [],
    async (error: unknown) => [await refusalFor(error, 'cannot lock the release', [['create', lock.id]], job)],
  );
}

/** Of an object that Helm will delete. */
async function checkDeletion({ id }: ObjectChange, { cluster, session }: Job): Promise<Verdict[]> {
  const error = await cluster.delete(id, { dryRun: true }).catch((thrown: unknown) => thrown);
  if (!isForbidden(error) || (await cluster.may('delete', id))) return [];
  const message = 'it leaves the release, and this user may not delete it';
  // Helm 3 goes on, and leaves it.
  if ((await session.version()).startsWith('3.'))
    return [{ do: 'warn', id, message, remedy: 'Have it deleted afterwards.' }];
  return [{ do: 'refuse', id, problem: message, ...ASK }];
}

/** Throws any error that is not the server's answer. */
async function refusalFor(error: unknown, what: string, rights: readonly Right[], { cluster }: Job): Promise<Refusal> {
  if (!(error instanceof ClusterFailure) || error.status === undefined) throw error;
  for (const [verb, id] of isForbidden(error) ? rights : [])
    if (!(await cluster.may(verb, id)))
      return { do: 'refuse', problem: `${what}: this user may not ${verb} ${id.kind}s`, ...ASK };
  return {
    do: 'refuse',
    problem: `${what}: ${error.message}`,
    remedy: 'Correct that, then run the same command again.',
  };
}

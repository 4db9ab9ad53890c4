// The last check before any write: the server is asked whether it would take each step of the plan.
import { ClusterFailure, isForbidden } from '../../cluster/client.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { Refused, type Refusal } from '../../findings/refusal.ts';
import { idOf } from '../../kubernetes/live-object.ts';
import { sortVerdicts, type Plan } from '../../plan/index.ts';
import type { Scrub } from '../../plan/scrub.ts';
import type { Replace, Step, Verdict } from '../../plan/steps.ts';
import type { Job } from '../place.ts';
import { saveStep } from './journal.ts';

/** Gives the plan without the steps that gave way to a warning, or throws the refusal. */
export async function checkPlan(plan: Plan, job: Job, scrub: Scrub, recorder: Recorder): Promise<Plan> {
  const deletions = plan.changes
    .filter(({ action }) => action === 'delete')
    .map(async ({ id }): Promise<Verdict[]> => {
      const error = await job.cluster.delete(id, { dryRun: true }).catch((thrown: unknown) => thrown);
      if (!isForbidden(error) || (await job.cluster.may('delete', id))) return [];
      const message = 'it leaves the release, and this user may not delete it';
      // Helm 3 goes on, and leaves it.
      if ((await job.session.version()).startsWith('3.'))
        return [{ do: 'warn', id, message, remedy: 'Have it deleted afterwards.' }];
      return [{ do: 'refuse', id, problem: message, remedy: 'Ask for that permission.', isOfRoles: true }];
    });
  const checks = await Promise.all([...plan.steps.map((step) => checkStep(step, job)), ...deletions]);
  const { steps, refusals, warnings } = sortVerdicts([...plan.refusals, ...plan.warnings, ...checks.flat()]);
  for (const { id, message, remedy } of warnings) recorder.warn(message, remedy, { id, source: undefined });
  const isPreview = job.session.mode !== 'run';
  const stopping = refusals.filter(({ isOfRoles }) => !(isOfRoles && isPreview));
  if (stopping.length > 0) throw new Refused(stopping.map((each) => ({ ...each, problem: scrub(each.problem) })));
  if (refusals.length > 0)
    job.session.invocation.messages.note(
      'this user may not make these changes, so the server did not check them, and its defaults do not show',
    );
  return { ...plan, steps, refusals, warnings };
}

async function checkStep(step: Step, job: Job): Promise<Verdict[]> {
  const { cluster, store } = job;
  const refusal = (problem: string, remedy: string, isOfRoles?: true): Verdict[] => [
    step,
    { do: 'refuse', id: step.id, problem, remedy, isOfRoles },
  ];
  try {
    if (!store && (step.do === 'amend' || step.do === 'mark-failed' || step.do === 'hold-back'))
      return refusal(
        `this needs a change to the stored release (${step.why})`,
        'That works only for releases in Secrets or ConfigMaps.',
      );
    if (step.do === 'patch' && !step.isAfterHelm) await cluster.patch(step.id, step.type, step.body, { dryRun: true });
    if (step.do === 'delete') await cluster.delete(step.id, { dryRun: true });
    return step.do === 'replace' ? [step, ...(await checkReplace(step, job))] : [step];
  } catch (error) {
    if (!(error instanceof ClusterFailure) || error.status === undefined) throw error;
    const isOfRoles =
      isForbidden(error) &&
      step.id !== undefined &&
      !(await cluster.may(step.do === 'patch' ? 'patch' : 'delete', step.id));
    if (step.do === 'patch' && step.otherwise && !isOfRoles) return [{ do: 'warn', ...step.otherwise }];
    const problem =
      isOfRoles && step.do !== 'patch'
        ? `it must be deleted (${step.why}), and this user may not delete it`
        : `cannot take the step "${step.why}": ${error.message}`;
    return isOfRoles
      ? refusal(problem, 'Ask for that permission.', true)
      : refusal(problem, 'Correct that, then run the same command again.');
  }
}

async function checkReplace(step: Replace, job: Job): Promise<Refusal[]> {
  const { cluster } = job;
  const { id, uid, successor, handOver } = step;
  await cluster.delete(id, { uid, dryRun: true });
  if (successor) await saveStep(step, job, true);
  const pod = { apiVersion: 'v1', kind: 'Pod', namespace: id.namespace };
  const history = (handOver?.history ?? []).map((each) => idOf(each.successor));
  const needs = [
    ...['create', 'patch'].map((verb) => [verb, id] as const),
    ...(handOver
      ? ['list', ...(history.length > 0 ? ['patch'] : []), ...(handOver.newClaims ? ['delete'] : [])]
      : []
    ).map((verb) => [verb, pod] as const),
    ...history.slice(0, 1).flatMap((each) => ['delete', 'create'].map((verb) => [verb, each] as const)),
  ];
  const allowed = await Promise.all(needs.map(([verb, each]) => cluster.may(verb, each)));
  const lacking = needs.filter((_, index) => !allowed[index]).map(([verb, { kind }]) => `${verb} ${kind}s`);
  if (lacking.length > 0)
    return [
      {
        do: 'refuse',
        id,
        problem: `it must be made anew, and this user may not ${lacking.join(' or ')}`,
        remedy: 'Ask for that permission.',
        isOfRoles: true,
      },
    ];
  // The server validates before it finds the name taken. A Service would meet its own ports first, and was tried without them.
  const successors = [
    ...(successor && id.kind !== 'Service' ? [successor] : []),
    ...(handOver?.history ?? []).map((each) => each.successor),
  ];
  const create = (each: (typeof successors)[number]): Promise<unknown> =>
    cluster.create(idOf(each), each, { dryRun: true }).catch((error: unknown) => {
      // A quota counts the object that is about to go, and a binding's new role is about to come.
      if (!(
        error instanceof ClusterFailure &&
        (error.status === 409 || error.status === 404 || /exceeded quota/.test(error.message))
      ))
        throw error;
    });
  await Promise.all(successors.map(create));
  return [];
}

// Executes a plan: its steps, then Helm, then the steps that must come after that.
import { setTimeout as sleep } from 'node:timers/promises';
import { noop, partition } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import { Failure } from '../../findings/failure.ts';
import { describe } from '../../findings/words.ts';
import { stepLine } from '../../output/plan.ts';
import type { Plan } from '../../plan/index.ts';
import { isAfterHelm, type Step } from '../../plan/steps.ts';
import type { Job } from '../job.ts';
import { handBackSteps } from './hand-back.ts';
import { kindOfStep } from './kinds.ts';
import { assertUnmoved, type HelmListener } from './revision.ts';
import { leaveTrace } from './trace.ts';

/** A step that a signal finds under way gets this long to end, so that no object is left missing. */
const GRACE_MILLISECONDS = 5000;

export type RunHelm = (plan: Plan, listener: HelmListener) => Promise<void>;

/** `after` is the revision that the plan was made for. `onMade` hears that the next is ours, whatever then becomes of it. */
export async function execute(
  plan: Plan,
  runHelm: RunHelm,
  after: number,
  job: Job,
  onMade: () => void,
): Promise<void> {
  const [later, first] = partition(plan.steps, isAfterHelm);
  // A revision that lacks only a patch is deployed all the same. If it counted as failed, --atomic would go back behind it.
  const goesOnAfterHelm = later.some((step) => step.do === 'delete') || first.some((step) => step.do === 'hold-back');
  let clearTrace = noop;
  const onWriting = (pid: number): void => void (clearTrace = leaveTrace(job, after + 1, pid, goesOnAfterHelm));
  try {
    await executeFirstSteps(first, after, job);
    await runHelm(plan, { onWriting, onMade });
    await executeSteps(later, job);
  } finally {
    clearTrace();
    await job.store?.restoreAmended();
  }
}

/** For steps that come before Helm. Only under the lock is it sure that the release is still as it was planned for. */
export async function executeFirstSteps(steps: readonly Step[], after: number, job: Job): Promise<void> {
  if (steps.some((step) => kindOfStep(step).needsLock)) await job.lock.hold();
  if (steps.length > 0) await assertUnmoved(after, job);
  await executeSteps(steps, job);
}

/** For after `revision` has failed. Helm's error stands, whatever becomes of these steps. */
export async function handBackIfDue(planned: readonly Step[], revision: number, job: Job): Promise<void> {
  const { interruption, invocation } = job.session;
  if (interruption.hasCome) return;
  try {
    await executeSteps(await handBackSteps(planned, revision, job), job);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    invocation.messages.relay(`helm-fixup: ${error.message}\n${error.remedy}`);
  }
}

async function executeSteps(steps: readonly Step[], job: Job): Promise<void> {
  const { interruption, invocation } = job.session;
  for (const step of steps) {
    await interruption.unlessStopped(Promise.resolve());
    const kind = kindOfStep(step);
    if (kind.needsLock) await job.lock.hold();
    const isTaken = await invocation.findings.step('plan', async (recorder) => {
      const work = kind.execute(step, job, steps);
      const subject = step.id && { id: step.id, source: undefined };
      try {
        await interruption.unlessStopped(work);
      } catch (error) {
        await Promise.race([work.catch(noop), sleep(GRACE_MILLISECONDS)]);
        if (!(error instanceof ClusterFailure && step.id)) throw error;
        if (step.do !== 'patch' || !step.isAfterHelm || !step.otherwise)
          throw new Failure(`${describe(step.id)}: ${error.message}`, error.remedy);
        invocation.messages.relay(`helm-fixup: ${stepLine({ ...step, why: step.otherwise.message })}`);
        recorder.warn(step.otherwise.message, step.otherwise.remedy, subject);
        return false;
      }
      if (step.do !== 'tell') recorder.change(step.why, subject);
      return true;
    });
    if (isTaken && (step.do !== 'write-crd' || step.write.migration))
      invocation.messages.relay(`helm-fixup: ${stepLine(step)}`);
  }
}

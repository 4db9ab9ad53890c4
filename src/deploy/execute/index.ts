// Executes a plan: its steps, then one Helm that makes one revision, then what must come after that.
import { noop, partition } from 'lodash-es';
import type { Plan } from '../../plan/index.ts';
import { isAfterHelm } from '../../plan/steps.ts';
import type { Job } from '../place.ts';
import { assertUnmoved, RevisionMaker, type HelmRun } from './revision.ts';
import { Executor } from './steps.ts';
import { leaveTrace } from './trace.ts';

export { assertUnmoved, type HelmRun };

/** `onMade` hears that the new revision is ours, whatever then becomes of it. */
export async function execute(plan: Plan, helm: HelmRun, job: Job, onMade: () => void = noop): Promise<void> {
  const executor = new Executor(job);
  const [later, first] = partition(plan.steps, isAfterHelm);
  let clearTrace = noop;
  try {
    if (first.length > 0) await assertUnmoved(helm.after, job);
    await executor.perform(first);
    const held = plan.steps.filter((step) => step.do === 'hold-back');
    const onWriting = (pid: number): void =>
      void (clearTrace = leaveTrace(job, helm.after + 1, pid, held.length + later.length > 0));
    await new RevisionMaker(plan, held, helm, job).make({ onWriting, onMade });
    await executor.perform(later);
  } finally {
    clearTrace();
    await executor.restoreManifests();
  }
}

// A hook that fails before Helm's first write must leave the controllers as plain Helm would.
import { get, isEqual } from 'lodash-es';
import { handBackStep } from '../../plan/cures/hand-over.ts';
import type { Replace, Step } from '../../plan/steps.ts';
import type { Job } from '../job.ts';
import { checkStep } from './check.ts';

/** How Helm describes a revision that it gave up before it wrote an object. */
const STOPPED_AT_HOOK = /^\w+ "[^"]*" failed: (?:pre-upgrade hooks failed|failed pre-install):/;

export async function handBackSteps(planned: readonly Step[], revision: number, job: Job): Promise<Step[]> {
  const handOvers = planned.filter((step): step is Replace => step.do === 'replace' && !!step.handOver?.former);
  const last = handOvers.length > 0 ? await (await job.history()).read(0) : undefined;
  if (last?.revision !== revision || !STOPPED_AT_HOOK.test(last.description)) return [];
  return (await Promise.all(handOvers.map((step) => handBack(step, job)))).flat();
}

/** A workload that a hook has changed or deleted is left as it is. */
async function handBack(step: Replace, job: Job): Promise<Step[]> {
  const live = await job.cluster.get(step.id);
  if (!live || live.metadata.finalizers || !isEqual(get(live, 'spec.template'), get(step.successor, 'spec.template')))
    return [];
  const back = handBackStep(step, live);
  const verdicts = await checkStep(back, job);
  return verdicts.some((each) => each.do === 'refuse') ? [] : [back];
}

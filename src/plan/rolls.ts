// Which running workloads get new pods under a plan.
import { get, isEqual } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { ROLLING_KINDS } from '../kubernetes/kinds.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { Fields } from '../yaml/value.ts';
import type { ObjectChange } from './changes.ts';
import type { Step } from './steps.ts';

const TEMPLATE = 'spec.template';

export function rollingWorkloads(changes: readonly ObjectChange[], steps: readonly Step[]): ObjectId[] {
  return changes.filter((change) => rolls(change, steps)).map(({ id }) => id);
}

function rolls({ id, before, after }: ObjectChange, steps: readonly Step[]): boolean {
  if (!ROLLING_KINDS.has(groupKindOf(id)) || !before || !after) return false;
  const kept = Math.min(...[before, after].map((each) => Number(get(each, 'spec.replicas') ?? 1)));
  if (kept === 0) return false;
  const own = steps.filter((step) => step.id && objectKey(step.id) === objectKey(id));
  const replace = own.find((step) => step.do === 'replace');
  if (replace && !replace.handOver) return true;
  // A hand-over gives the running pods their new labels where they are.
  const running = get(replace?.successor ?? before, TEMPLATE);
  const isRestarted = own.some((step) => step.do === 'patch' && get(step.body, TEMPLATE) !== undefined);
  return (isRestarted || !isEqual(running, get(after, TEMPLATE))) && followsTemplate(after, kept);
}

function followsTemplate(workload: Fields, replicas: number): boolean {
  const partition = Number(get(workload, 'spec.updateStrategy.rollingUpdate.partition') ?? 0);
  const isHeld = get(workload, 'spec.paused') === true || get(workload, 'spec.updateStrategy.type') === 'OnDelete';
  return !isHeld && partition < replicas;
}

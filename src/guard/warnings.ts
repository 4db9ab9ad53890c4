// What the guard lets through, and the user should know of.
import type { Recorder } from '../findings/recorder.ts';
import { describe, someOf } from '../findings/words.ts';
import { CRD } from '../kubernetes/crd.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { takesData, type Departure } from './departures.ts';

/** Of objects that the chart still renders, and that hold no data. */
export function warnOfDeletions(departures: readonly Departure[], recorder: Recorder): void {
  for (const { id, inInput, becomesHook } of departures.filter((each) => !takesData(each))) {
    const [cause, remedy] = becomesHook
      ? ['it has become a hook', 'Upgrade with "helm fixup upgrade", which sees that it exists afterwards.']
      : ['it was moved or left out', 'If that is not meant, restore the options of the last upgrade.'];
    const where = id.namespace ? ` in ${id.namespace}` : '';
    if (inInput) recorder.warn(`this upgrade deletes the live ${id.kind}${where}, since ${cause}`, remedy, inInput);
  }
}

/** `kept` are those that leave the release and stay in the cluster. */
export function warnOfRollback(kept: readonly Departure[], recorder: Recorder): void {
  const split = kept.filter(({ id }) => [CRD, 'Namespace'].includes(groupKindOf(id)));
  if (split.length === 0) return;
  const message = `this upgrade takes ${someOf(split.map(({ id }) => describe(id)))} out of the release, and "keep" makes only this step safe`;
  const remedy =
    'Use no --atomic or --rollback-on-failure this once, and never roll back past this revision with plain Helm.';
  recorder.warn(message, remedy);
}

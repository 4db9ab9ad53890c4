// Chooses, before the pins run, the workloads whose pods can be handed to a new selector. All others keep their selector.
import { isEqual } from 'lodash-es';
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { isNamedBy } from '../../findings/globs.ts';
import { handOverLabels } from '../../fixes/pin/pin-selectors/pods.ts';
import { faultsOfRelabelling } from '../../fixes/pin/pin-selectors/relabelling.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { podSelectorPlacesOf } from '../../kubernetes/selectors.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { bodyOf, type Placed } from '../../manifest/placed.ts';
import { readDependents } from '../../pipeline/check/dependents.ts';
import { canRelabel, handOverStep, isSameSelector } from '../../plan/cures/hand-over.ts';
import { refuseDeletion } from '../../plan/deletion.ts';
import type { Consent } from '../../plan/facts.ts';
import { isHandedOverKind } from '../../plan/fixed-fields.ts';
import { checkLock, checkStep } from '../execute/check.ts';
import type { Job } from '../job.ts';

/** By `objectKey`. `objects` are the next manifest, with its hooks. */
export async function chooseHandOvers(
  objects: readonly KubeObject[],
  reader: LiveObjects,
  consent: Consent,
  job: Job,
): Promise<Set<string>> {
  const workloads = await reader.placed(objects.filter((each) => isHandedOverKind(each.groupKind) && !isHook(each)));
  const changed = workloads.filter(({ id, object, live }) => live && !isSameSelector(bodyOf(object, id), live));
  const areSafe = await Promise.all(changed.map((each) => mayHandOver(each, reader, consent, job)));
  let chosen = changed.filter((_, index) => areSafe[index]);
  if (chosen.length === 0) return new Set();
  const selecting = await reader.placed(objects.filter(({ groupKind }) => podSelectorPlacesOf(groupKind).length > 0));
  const added = new Map(chosen.map(({ id, object }) => [objectKey(id), handOverLabels(object)]));
  const faults = faultsOfRelabelling(selecting, added);
  chosen = chosen.filter(({ id }) => !faults.some(({ pods }) => isEqual(pods.id, id)));
  return new Set(chosen.map(({ id }) => objectKey(id)));
}

export async function mayHandOver(
  { id, object, live }: Placed,
  reader: LiveObjects,
  consent: Consent,
  job: Job,
): Promise<boolean> {
  if (!live || isNamedBy(consent.recreate, id)) return false;
  const wanted = bodyOf(object, id);
  const dependents = await readDependents(live, reader);
  const workload = { id, wanted, stored: undefined, live, dependents };
  const refusal = refuseDeletion({ live, dependents, hasSuccessor: true }, '', { release: job.release, consent });
  if (refusal || !canRelabel(workload)) return false;
  const verdicts = await Promise.all([checkStep(handOverStep(workload), job), checkLock(job)]);
  const refusals = verdicts.flat().filter((each) => each.do === 'refuse');
  if (refusals.length === 0) return true;
  // Whoever may not change the workload at all previews for someone who may.
  const isPreview = job.session.mode !== 'run' && refusals.every(({ isOfRoles }) => isOfRoles);
  return isPreview && !(await job.cluster.may('patch', id));
}

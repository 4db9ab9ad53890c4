// Under server-side apply, Helm conflicts with its own earlier writes, such as those of Helm 3. Just those fields are given
// to it, since --force-conflicts would also overwrite other people's edits in every other object.
import { has } from 'lodash-es';
import { HELM_MANAGER, OUR_MANAGER, type ManagedFields } from '../../kubernetes/live-object.ts';
import { isFields, type Value } from '../../yaml/value.ts';
import type { Cure, Disown } from '../steps.ts';

/** A count that an autoscaler set is left over from one that is gone, or pin-replicas would have kept it. */
export function isOwnWrite(manager: string | undefined, isReplicas: boolean): boolean {
  return manager === HELM_MANAGER || manager === OUR_MANAGER || (manager === 'kube-controller-manager' && isReplicas);
}

export const ownConflicts: Cure = ({ objects }) =>
  objects.flatMap(({ id, live, trial }): Disown[] => {
    if (trial.kind !== 'accepted' || !trial.isForced) return [];
    // The forced dry run shows which fields their managers would lose.
    const keeps = (old: ManagedFields, field: readonly string[]): boolean =>
      (trial.result.metadata.managedFields ?? []).some(
        (next) => next.manager === old.manager && next.operation === old.operation && has(next.fieldsV1, field),
      );
    const fields = (live?.metadata.managedFields ?? [])
      .filter(({ manager, operation }) => !(manager === HELM_MANAGER && operation === 'Apply'))
      .flatMap((entry) =>
        leavesOf(entry.fieldsV1 ?? {}).filter(
          (field) => isOwnWrite(entry.manager, field.join() === 'f:spec,f:replicas') && !keeps(entry, field),
        ),
      );
    const why = 'Helm gets back the fields that only an earlier run or a removed autoscaler had written';
    return fields.length > 0 ? [{ do: 'disown', id, fields, why }] : [];
  });

function leavesOf(fields: Value): string[][] {
  return Object.entries(isFields(fields) ? fields : {}).flatMap(([key, below]) => {
    const leaves = leavesOf(below);
    return leaves.length > 0 ? leaves.map((leaf) => [key, ...leaf]) : [[key]];
  });
}

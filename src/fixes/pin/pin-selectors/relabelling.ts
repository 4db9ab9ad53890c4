// Whether running pods can be given more labels, as a hand-over does, with no harm to the release's selectors.
import { objectKey } from '../../../kubernetes/object-key.ts';
import type { Placed } from '../../../manifest/placed.ts';
import { meetsAll, type Labels } from '../../shared/label-selectors.ts';
import { liveLabelsAt } from '../../shared/pinnable.ts';
import { podsOf } from './pods.ts';
import { pickedInChart, picksOldPods, selectionsOf, type SelectionFault } from './selection.ts';

/**
 * Empty if every selector keeps its pods, both as it is live and as the chart has it. `objects` are the next manifest
 * before any pin. `added` has, by `objectKey`, the labels that a workload's running pods would get.
 */
export function faultsOfRelabelling(objects: readonly Placed[], added: ReadonlyMap<string, Labels>): SelectionFault[] {
  const all = objects.flatMap((each) => podsOf(each, added.get(objectKey(each.id))) ?? []);
  const liveOf = new Map(objects.map(({ object, live }) => [object, live]));
  return selectionsOf(objects, all).flatMap((selection) =>
    selection.inReach.flatMap((pods): SelectionFault[] => {
      const [live, after] = [liveOf.get(pods.object), pods.old?.likely];
      if (!live || !after || !added.has(objectKey(pods.id))) return [];
      const before = liveLabelsAt(live, pods.path);
      const picking = selection.today.filter((terms) => meetsAll(before, terms));
      const isMeant = pickedInChart(selection).includes(pods);
      const isCutOff = picking.some((terms) => !meetsAll(after, terms));
      const isLost = isMeant && picking.length > 0 && !picksOldPods(selection.inChart, selection, pods, true);
      if (isCutOff || isLost) return [{ selection, pods, kind: 'loses' }];
      const joins =
        picking.length === 0 && [...selection.today, selection.inChart].some((terms) => meetsAll(after, terms));
      return joins && !isMeant ? [{ selection, pods, kind: 'gains' }] : [];
    }),
  );
}

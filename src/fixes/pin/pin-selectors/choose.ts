// Chooses the terms by which a selector picks both the old and the new pods of pinned workloads.
import { isEqual, uniqWith } from 'lodash-es';
import { isHook } from '../../../kubernetes/annotations.ts';
import { meets } from '../../../kubernetes/selector-text.ts';
import { meetsAll, type Labels } from '../../shared/label-selectors.ts';
import { follows, isEquality, type Pods } from './pods.ts';
import { faultsOfNewPods, pickedInChart, picksOldPods, picksToday, type Selection, type Terms } from './selection.ts';

export interface Choice {
  readonly terms: Terms;
  /** The labels of the picked workloads' new pods, with the old ones that the terms need. */
  readonly labels: ReadonlyMap<Pods, Labels>;
}

/** Undefined where no terms will do. The chart's own come first, and then those in use, so that a second run agrees. */
export function chooseTerms(selection: Selection, pinned: ReadonlySet<Pods>): Choice | undefined {
  const picked = pickedInChart(selection);
  const others = [...selection.stored, ...selection.today, sharedTerms(selection, picked, pinned)];
  const choices = [selection.inChart, ...others.filter((terms) => isWritable(terms, selection))]
    .map((terms) => ({ terms, labels: new Map(picked.map((pods) => [pods, withLabelsFor(terms, pods)])) }))
    .filter(
      ({ terms, labels }) => faultsOfNewPods(terms, selection, (pods) => labels.get(pods) ?? pods.next).length === 0,
    );
  const covering = (wanted: readonly Pods[], trustsRollout: boolean): Choice | undefined =>
    choices.find(({ terms }) => wanted.every((pods) => picksOldPods(terms, selection, pods, trustsRollout)));
  return covering(picked, false) ?? covering(picked, true) ?? covering(owedOldPods(selection, pinned), true);
}

/** The running pods that must not be lost. Plain Helm too loses those that the chart's terms miss, pin or no pin. */
export function owedOldPods(selection: Selection, pinned: ReadonlySet<Pods>): Pods[] {
  return pickedInChart(selection).filter(
    (pods) =>
      picksToday(selection, pods) && (pinned.has(pods) || meetsAll(pods.old?.likely ?? new Map(), selection.inChart)),
  );
}

/** What the picked workloads' own selectors have in common. Too little of that could pick pods outside the release. */
function sharedTerms(selection: Selection, picked: readonly Pods[], pinned: ReadonlySet<Pods>): Terms {
  const own = picked.filter((pods) => pinned.has(pods)).map(({ old }) => old?.certain ?? []);
  const shared = uniqWith([...selection.inChart, ...own.flat()], isEqual).filter(
    (term) =>
      isWritable([term], selection) &&
      picked.every(({ old, next }) =>
        old ? follows(term, old.certain) : meets(term, next.get(term.key) ?? term.values[0]),
      ),
  );
  const isNarrow = own.some((terms) => terms.every((term) => follows(term, shared)));
  return isNarrow || shared.length >= selection.inChart.length ? shared : [];
}

function isWritable(terms: Terms, { object }: Selection): boolean {
  return terms.length > 0 && (object.groupKind !== 'Service' || terms.every(isEquality));
}

/** A label is only added: one that the chart sets keeps its value. A hook is never edited, and a Job cannot be. */
function withLabelsFor(terms: Terms, { object, next, old }: Pods): Labels {
  if (isHook(object) || object.groupKind === 'Job.batch') return next;
  const missing = terms.flatMap((term): [string, string][] => {
    const value = isEquality(term) ? term.values[0] : old?.likely.get(term.key);
    return value === undefined || next.has(term.key) || meets(term, undefined) ? [] : [[term.key, value]];
  });
  return new Map([...next, ...missing]);
}

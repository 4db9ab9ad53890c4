// Which pods one selector of the release picks: today, in the chart, and if it were written otherwise.
import { isEqual, partition, sortBy } from 'lodash-es';
import type { ObjectId } from '../../../findings/finding.ts';
import { formatPath, shapeOf, type Path } from '../../../findings/path.ts';
import { describe } from '../../../findings/words.ts';
import { isHook } from '../../../kubernetes/annotations.ts';
import { POD_SPECS } from '../../../kubernetes/pod-specs.ts';
import { meets, type Requirement } from '../../../kubernetes/selector-text.ts';
import { listIn } from '../../../manifest/hooks.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Placed } from '../../../manifest/placed.ts';
import { meetsAll, podSelectorsIn, type Labels } from '../../shared/label-selectors.ts';
import { follows, OWN_SELECTOR, specAsObject, type Pods } from './pods.ts';

export type Terms = readonly Requirement[];

export interface Selection {
  readonly id: ObjectId;
  readonly object: KubeObject;
  readonly path: Path;
  /** The chart's terms, but for those of `atRunTime`. */
  readonly inChart: Terms;
  /** Terms on a key that no template has, such as a StatefulSet's pod name. They count as met, and always stay. */
  readonly atRunTime: Terms;
  /** The selectors at such a place in the live object. Items of a list may have moved, so there can be several. */
  readonly today: readonly Terms[];
  /** The same in the stored manifest. */
  readonly stored: readonly Terms[];
  /** The pods that it could pick. */
  readonly inReach: readonly Pods[];
}

export interface SelectionFault {
  readonly selection: Selection;
  readonly pods: Pods;
  readonly kind: 'loses' | 'gains';
}

/** A controller's own selector is left out: it goes by owner references, and so takes no pod from another. */
export function selectionsOf(
  objects: readonly Placed[],
  pods: readonly Pods[],
  storedTwin: (object: KubeObject) => KubeObject | undefined = () => undefined,
): Selection[] {
  const lasting = new Set(
    pods.flatMap(({ inChart, old }) => [...inChart.keys(), ...(old?.certain ?? []).map(({ key }) => key)]),
  );
  const known = new Set([...lasting, ...pods.flatMap(({ old }) => [...(old?.likely.keys() ?? [])])]);
  return objects.flatMap(({ id, object, live }) => {
    const selectors = podSelectorsIn(object).filter(
      ({ path }) => !isHook(object) && !(POD_SPECS.has(object.groupKind) && isEqual(path.slice(-2), OWN_SELECTOR)),
    );
    if (selectors.length === 0) return [];
    const twin = storedTwin(object);
    const [ofLive, ofStored] = [live ? specAsObject(live) : twin, twin].map((each) =>
      each ? podSelectorsIn(each) : [],
    );
    return selectors.map(({ path, requirements, isLocal }): Selection => {
      const [inChart, atRunTime] = partition(requirements, ({ key }) => lasting.has(key));
      const isOfTemplates = ({ key }: Requirement): boolean =>
        known.has(key) && !atRunTime.some((term) => term.key === key);
      const alike = (others: typeof ofLive = []): Terms[] =>
        sortBy(
          others.filter((other) => shapeOf(other.path) === shapeOf(path)),
          (other) => !isEqual(other.path, path),
        ).map((other) => other.requirements.filter(isOfTemplates));
      const inReach = pods.filter((each) => (!isLocal || each.id.namespace === id.namespace) && counts(each, path));
      return { id, object, path, inChart, atRunTime, today: alike(ofLive), stored: alike(ofStored), inReach };
    });
  });
}

/** A hook's pods are gone soon, so it matters only that a policy lets them through, as for a migration. */
function counts({ object }: Pods, path: Path): boolean {
  if (!isHook(object)) return true;
  return (
    (path.includes('from') || path.includes('to')) &&
    listIn(object, 'helm.sh/hook').some((event) => !event.startsWith('test'))
  );
}

export function pickedInChart({ inChart, inReach }: Selection): Pods[] {
  return inReach.filter((pods) => meetsAll(pods.inChart, inChart));
}

export function picksToday({ today }: Selection, { old }: Pods): boolean {
  return old !== undefined && today.some((terms) => meetsAll(old.likely, terms));
}

/** Whether the terms pick every running pod of the workload that the selector picks today. */
export function picksOldPods(terms: Terms, { today }: Selection, { old }: Pods, trustsRollout: boolean): boolean {
  if (!old) return true;
  const holds = (term: Requirement, known: Terms): boolean =>
    follows(term, [...old.certain, ...known]) ||
    (trustsRollout && old.isRolledOut && meets(term, old.likely.get(term.key)));
  const picking = today.filter((each) => meetsAll(old.likely, each));
  return [[], ...picking].some((known) => terms.every((term) => holds(term, known)));
}

/** Where the terms pick other new pods than the chart's selector picks of the chart's. */
export function faultsOfNewPods(
  terms: Terms,
  selection: Selection,
  labelsOf: (pods: Pods) => Labels = ({ next }) => next,
): SelectionFault[] {
  return selection.inReach.flatMap((pods): SelectionFault[] => {
    const isMeant = meetsAll(pods.inChart, selection.inChart);
    return isMeant === meetsAll(labelsOf(pods), terms) ? [] : [{ selection, pods, kind: isMeant ? 'loses' : 'gains' }];
  });
}

export function describeFault({ selection: { id, path }, pods, kind }: SelectionFault): string {
  const selector = `${formatPath(path)} of ${describe(id)}`;
  return kind === 'loses'
    ? `${selector} would lose pods of ${describe(pods.id)}`
    : `${selector} would pick the pods of ${describe(pods.id)}, which the chart keeps out of it`;
}

// A workload's selector cannot change. It keeps the live one, and whatever selects its pods must follow.
import { get, isEqual, uniqBy } from 'lodash-es';
import { formatPath } from '../../../findings/path.ts';
import type { Refusal } from '../../../findings/refusal.ts';
import { describe, someOf } from '../../../findings/words.ts';
import { objectKey } from '../../../kubernetes/object-key.ts';
import { meets } from '../../../kubernetes/selector-text.ts';
import { podSelectorPlacesOf } from '../../../kubernetes/selectors.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Fields, Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import { meetsAll } from '../../shared/label-selectors.ts';
import type { HeldBack, Pin, PinFacts, PinResult } from '../pin.ts';
import { pinnable, setLabels, twinAmong, type Applying, type Pinnable } from '../../shared/pinnable.ts';
import { chooseTerms, owedOldPods } from './choose.ts';
import { isDeletedByHook } from '../../shared/deleting-hooks.ts';
import { leftoverTerms, removalCommand } from './leftovers.ts';
import { mentionOf } from './mentions.ts';
import { FIXED_SELECTOR_KINDS, handOverLabels, OWN_SELECTOR, podsOf, type Pods } from './pods.ts';
import {
  describeFault,
  faultsOfNewPods,
  pickedInChart,
  picksOldPods,
  selectionsOf,
  type Selection,
  type SelectionFault,
  type Terms,
} from './selection.ts';
import { writeTerms } from './write.ts';

const KEEPS_SELECTOR = 'keeps its selector, which cannot change';
const KEEPS_LABELS = 'its pods keep the old labels by which they are selected';
const SELECTS_BOTH = 'selects by the old labels, which old and new pods both have';
const GIVE_OLD_LABELS = `Keep the old labels, by the chart's values or a --patch. Or let "helm fixup upgrade" make the workload anew, which restarts its pods.`;

export const pinSelectors: Pin<Applying> = {
  name: 'pin-selectors',
  // A selector that can change is compared only with a stored one, to find what a failed upgrade has left.
  needsLive: ({ groupKind }, hasRevisions) =>
    hasRevisions ? podSelectorPlacesOf(groupKind).length > 0 : FIXED_SELECTOR_KINDS.includes(groupKind),
  run(resources, facts) {
    const workloads = changedSelectors(resources, facts).filter(
      ({ id }) => !facts.handedOver.has(objectKey(id)) && !isDeletedByHook(id, facts.earlyHooks),
    );
    return workloads.length === 0 ? { heldBack: [] } : new SelectorPinning(resources, workloads, facts).run();
  },
};

/** The workloads whose live selector is not the chart's. */
export function changedSelectors(resources: readonly Resource[], facts: PinFacts): Pinnable[] {
  const workloads = resources.filter(
    (each) => FIXED_SELECTOR_KINDS.includes(each.groupKind) && each.typeAt(OWN_SELECTOR) === 'map',
  );
  return pinnable(workloads, facts).filter(
    ({ object, live }) => !isEqual(asStored(object.get(OWN_SELECTOR)), asStored(get(live, OWN_SELECTOR) as Value)),
  );
}

/** The server drops what is empty. */
function asStored(selector: Value | undefined): Value {
  const { matchLabels, matchExpressions } = (selector ?? {}) as Fields;
  const expressions = Array.isArray(matchExpressions) ? (matchExpressions as Fields[]) : [];
  return [matchLabels ?? {}, expressions.map((each) => ({ ...each, values: each?.values ?? [] }))];
}

class SelectorPinning {
  private readonly pods: readonly Pods[];
  private readonly pinned: ReadonlySet<Pods>;
  private readonly selections: readonly Selection[];
  private readonly resourceOf: ReadonlyMap<KubeObject, Resource>;
  private readonly heldBack: HeldBack[] = [];
  private readonly refusals: Refusal[] = [];

  constructor(
    resources: readonly Resource[],
    private readonly workloads: readonly Pinnable[],
    private readonly facts: PinFacts & Applying,
  ) {
    const objects = resources.map(({ object }) => {
      const id = facts.place(object);
      return { id, object, live: facts.live.get(objectKey(id)) };
    });
    this.resourceOf = new Map(resources.map((resource) => [resource.object, resource]));
    this.pods = objects.flatMap((each) => {
      const isMadeAnew =
        this.resourceOf.get(each.object)?.isNamedBy(facts.options.recreate) ||
        isDeletedByHook(each.id, facts.earlyHooks);
      const added = facts.handedOver.has(objectKey(each.id)) ? handOverLabels(each.object) : undefined;
      return podsOf({ ...each, live: isMadeAnew ? undefined : each.live }, added) ?? [];
    });
    this.pinned = new Set(this.pods.filter((pods) => workloads.some(({ object }) => object === pods.object)));
    this.selections = selectionsOf(objects, this.pods, (object) => this.storedTwin(object));
  }

  run(): PinResult {
    for (const { id, resource, live } of this.workloads) {
      resource.set(OWN_SELECTOR, get(live, OWN_SELECTOR) as Value, KEEPS_SELECTOR);
      this.heldBack.push({ id, why: KEEPS_SELECTOR });
    }
    this.pinned.forEach(keepSelectedLabels);
    // A later choice may add labels, so each selector is judged only when all are chosen.
    const chosen = this.selections.map((selection) => [selection, this.choose(selection)] as const);
    for (const [selection, terms] of chosen) this.settle(selection, terms);
    for (const pods of this.pods) this.label(pods);
    return { heldBack: uniqBy(this.heldBack, ({ id }) => objectKey(id)), refusals: this.refusals };
  }

  private storedTwin(object: KubeObject): KubeObject | undefined {
    return twinAmong(this.facts.revisions.at(-1) ?? [], object, this.facts);
  }

  private concernsPins(selection: Selection): boolean {
    return pickedInChart(selection).some((pods) => this.pinned.has(pods));
  }

  private choose(selection: Selection): Terms {
    const choice = this.concernsPins(selection) ? chooseTerms(selection, this.pinned) : undefined;
    for (const [pods, labels] of choice?.labels ?? []) for (const [key, value] of labels) pods.next.set(key, value);
    return choice?.terms ?? selection.inChart;
  }

  private settle(selection: Selection, terms: Terms): void {
    const { id, object, path, atRunTime } = selection;
    const owed = this.concernsPins(selection) ? owedOldPods(selection, this.pinned) : [];
    const lost = owed.filter((pods) => !picksOldPods(terms, selection, pods, true));
    const [fault] = [
      ...faultsOfNewPods(terms, selection),
      ...lost.map((pods): SelectionFault => ({ selection, pods, kind: 'loses' })),
    ];
    if (fault) {
      const causes = this.pinned.has(fault.pods)
        ? [fault.pods]
        : pickedInChart(selection).filter((pods) => this.pinned.has(pods));
      for (const pods of causes.length > 0 ? causes : this.pinned) this.refuse(pods, describeFault(fault));
      return;
    }
    if (terms !== selection.inChart) {
      writeTerms(this.resourceOf.get(object) as Resource, path, [...terms, ...atRunTime], SELECTS_BOTH);
      this.heldBack.push({ id, why: SELECTS_BOTH });
    }
    if (this.facts.applyMethod === 'client-side' && this.concernsPins(selection)) this.judgeLeftovers(selection);
  }

  private judgeLeftovers(selection: Selection): void {
    const { id, object, path } = selection;
    const [live, stored] = [this.facts.live.get(objectKey(id)), this.storedTwin(object)];
    const isChartsKey = (key: string): boolean => this.pods.some(({ inChart }) => inChart.has(key));
    const left = (live && stored ? leftoverTerms(selection, live, stored) : []).filter(({ key }) => isChartsKey(key));
    const picked = pickedInChart(selection);
    if (picked.every(({ old, next }) => meetsAll(old?.likely ?? next, left) && meetsAll(next, left))) return;
    const cause = `the live selector has ${someOf(left.map(({ key }) => key))}, which Helm will not take out`;
    const command = removalCommand(selection, left);
    if (picked.every(({ next }) => meetsAll(next, left)))
      this.resourceOf
        .get(object)
        ?.warn(path, `${cause}, so it picks only the new pods`, `To pick the old ones too, run: ${command}`);
    else
      this.refusals.push({
        do: 'refuse',
        id,
        problem: `${cause}, and which its pods lack`,
        remedy: `Run this first:\n  ${command}`,
      });
  }

  private label(pods: Pods): void {
    if (isEqual(pods.next, pods.inChart)) return;
    setLabels(this.resourceOf.get(pods.object) as Resource, pods.path, pods.next, KEEPS_LABELS);
    this.heldBack.push({ id: pods.id, why: KEEPS_LABELS });
    for (const [key, value] of pods.inChart) {
      if (pods.next.get(key) === value || value === '') continue;
      for (const object of this.resourceOf.keys()) {
        const path = mentionOf(object, key, value);
        const where = path && `${formatPath(path)} of ${describe(this.facts.place(object))}`;
        if (where) this.refuse(pods, `${where} names the label ${key}=${value}, which the pods would not get`);
      }
    }
  }

  private refuse({ id }: Pods, harm: string): void {
    const problem = `its selector cannot change, and with the old one ${harm}`;
    this.refusals.push({
      do: 'refuse',
      id,
      problem,
      remedy: GIVE_OLD_LABELS,
      flags: ['--recreate', `${id.kind}/${id.name}`],
    });
  }
}

/** The live template meets the live selector, so it has a value for each term that the chart's template fails. */
function keepSelectedLabels({ old, next }: Pods): void {
  for (const term of old?.certain ?? []) {
    if (meets(term, next.get(term.key))) continue;
    const value = old?.likely.get(term.key);
    if (value === undefined) next.delete(term.key);
    else next.set(term.key, value);
  }
}

// A fixed field of a workload: a new controller takes over the running pods and the claims. It starts with the old pod
// template, so nothing rolls until Helm, after its hooks, gives it the new one. Pods may gain a label, but none changes its
// value or goes, so whatever selects them today still does if a hook fails.
import { cloneDeep, get, isEqual, omit, pick, set, sortBy } from 'lodash-es';
import { isNamedBy } from '../../findings/globs.ts';
import type { Refusal } from '../../findings/refusal.ts';
import { someOf } from '../../findings/words.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { meets, parseSelector } from '../../kubernetes/selector-text.ts';
import { isFields, type Fields } from '../../yaml/value.ts';
import { refuseDeletion, spared } from '../deletion.ts';
import type { Facts, Observed } from '../facts.ts';
import { inheritedMetadata, obstacleOf } from '../fixed-fields.ts';
import { firstTemplateOf } from '../partition.ts';
import type { Cure, HandOver, Replace, Verdict } from '../steps.ts';
import { addedOrDropped, changesOutOfReach } from './claim-templates.ts';

type Strings = Readonly<Record<string, string>>;
export type Workload = Pick<Observed, 'id' | 'wanted' | 'stored' | 'dependents'> & { readonly live: LiveObject };

interface Selector {
  readonly matchLabels?: Strings | null;
  readonly matchExpressions?: readonly { key: string; operator: string; values?: string[] }[] | null;
}

const FIXED = ['selector', 'serviceName', 'podManagementPolicy', 'volumeClaimTemplates'];
const POD_LABELS = 'spec.template.metadata.labels';
const TEMPLATE_HASH = 'pod-template-hash';

export const handOver: Cure = (facts) =>
  facts.objects.flatMap((observed): Verdict[] => {
    const obstacle = obstacleOf(observed);
    if (obstacle?.way !== 'hand-over' || obstacle.risk || isNamedBy(facts.consent.recreate, observed.id)) return [];
    const workload = { ...observed, live: obstacle.live };
    const refusal = refuseHandOver(workload, facts);
    return [refusal ?? handOverStep(workload)];
  });

function refuseHandOver(workload: Observed & Workload, facts: Facts): Refusal | undefined {
  const { id, wanted, live, dependents } = workload;
  const unreached = changesOutOfReach(workload, facts);
  if (unreached.length > 0) {
    const remedy = "Keep the template as it was, through the chart's values or with --patch.";
    return { do: 'refuse', id, problem: someOf(unreached), remedy };
  }
  if (!firstTemplateOf(workload)) {
    const problem = `${changedFields(workload)} cannot change, and a new controller would forget which pods its partition holds back`;
    return { do: 'refuse', id, problem, remedy: 'Finish that rollout or take it back, and then make this change.' };
  }
  const isSelectorStuck = !isSameSelector(wanted, live) && !facts.handedOver.has(objectKey(id));
  const restarting = [...addedOrDropped(workload), ...(isSelectorStuck ? ['spec.selector cannot change'] : [])];
  if (restarting.length > 0) {
    const problem = `${someOf(restarting)}, and if it is made anew its pods restart`;
    return { do: 'refuse', id, problem, flags: ['--recreate', `${id.kind}/${id.name}`] };
  }
  return refuseDeletion({ live, dependents, hasSuccessor: true }, `${changedFields(workload)} cannot change`, facts);
}

/** Whether added labels are enough to bring the running pods, and no other pod, under the chart's selector. */
export function canRelabel({ wanted, live, dependents }: Workload): boolean {
  if (!dependents?.pods || !firstTemplateOf({ wanted, live, dependents })) return false;
  const [labels, terms] = [labelsFor(wanted), parseSelector(selectorText(selectorOf(wanted)))];
  const isPicked = (own: Strings): boolean => terms?.every((term) => meets(term, own[term.key])) === true;
  const controllers = [live, ...dependents.history].map(({ metadata }) => metadata.uid);
  const controllerOf = (pod: LiveObject): string | undefined =>
    pod.metadata.ownerReferences?.find(({ controller }) => controller)?.uid;
  const running = dependents.pods.filter((pod) => controllers.includes(controllerOf(pod)));
  const onlyGain = [stringsAt(live, POD_LABELS), ...running.map(({ metadata }) => metadata.labels ?? {})].every(
    (own) =>
      Object.keys(labels).every((key) => (own[key] ?? labels[key]) === labels[key]) && isPicked({ ...own, ...labels }),
  );
  // A DaemonSet adopts any pod without a controller that its selector picks, and then deletes it as one too many.
  const takesStranger =
    live.kind === 'DaemonSet' &&
    dependents.pods.some((pod) => !controllerOf(pod) && isPicked(pod.metadata.labels ?? {}));
  return onlyGain && !takesStranger;
}

export function handOverStep(workload: Workload): Replace {
  const { id, wanted, live, dependents } = workload;
  const labels = isSameSelector(wanted, live) ? {} : labelsFor(wanted);
  const successor = withFixedFields(live, wanted.spec as Fields);
  set(successor, 'spec.template', cloneDeep(firstTemplateOf(workload)));
  set(successor, POD_LABELS, withLabels(stringsAt(successor, POD_LABELS), labels));
  return {
    do: 'replace',
    id,
    uid: live.metadata.uid ?? '',
    successor,
    handOver: {
      selector: selectorText(selectorOf(live)),
      labels,
      former: pick(live.spec as Fields, FIXED),
      history: (dependents?.history ?? []).flatMap((each) => relabelledHistory(each, labels, selectorOf(wanted))),
    },
    ...spared(live, dependents),
    why: `its running pods go to a new controller, since ${changedFields(workload)} cannot change`,
  };
}

/** Undoes a hand-over after which Helm has written nothing. The pods keep the labels that they have gained. */
export function handBackStep({ id, handOver, owned }: Replace, live: LiveObject): Replace {
  return {
    do: 'replace',
    id,
    uid: live.metadata.uid ?? '',
    successor: withFixedFields(live, handOver?.former ?? {}),
    handOver: { selector: selectorText(selectorOf(live)), labels: {}, history: [] },
    owned,
    why: 'its running pods go back to a controller like the old one, since a hook has failed',
  };
}

function withFixedFields(live: LiveObject, from: Fields): LiveObject {
  const spec = { ...omit(cloneDeep(live.spec) as Fields, FIXED), ...pick(from, FIXED) };
  return { ...pick(live, 'apiVersion', 'kind'), metadata: inheritedMetadata(live), spec };
}

/** The chart's labels for the keys that its selector asks about. */
function labelsFor(wanted: Fields): Strings {
  const { matchLabels, matchExpressions } = selectorOf(wanted);
  const keys = [...Object.keys(matchLabels ?? {}), ...(matchExpressions ?? []).map(({ key }) => key)];
  return Object.fromEntries(Object.entries(stringsAt(wanted, POD_LABELS)).filter(([key]) => keys.includes(key)));
}

/** With the same labels as the controller's template, its history shows the pods to be up to date. */
function relabelledHistory(old: LiveObject, labels: Strings, selector: Selector): HandOver['history'] {
  const own = withLabels(old.metadata.labels ?? {}, labels);
  if (isEqual(own, old.metadata.labels)) return [];
  const metadata = { ...omit(inheritedMetadata(old), 'ownerReferences', 'managedFields'), labels: own };
  const successor = { ...omit(cloneDeep(old), 'status'), metadata } as LiveObject;
  const template = old.kind === 'ReplicaSet' ? POD_LABELS : `data.${POD_LABELS}`;
  set(successor, template, withLabels(stringsAt(old, template), labels));
  if (old.kind === 'ReplicaSet')
    set(successor, 'spec.selector', {
      ...selector,
      matchLabels: { ...selector.matchLabels, ...pick(own, TEMPLATE_HASH) },
    });
  return [{ uid: old.metadata.uid ?? '', successor }];
}

/** The server names only `spec` for a StatefulSet. */
function changedFields({ stored, wanted, live }: Workload): string {
  const differs = (key: string): boolean =>
    key === 'selector'
      ? !isSameSelector(wanted, live)
      : stored !== undefined && !isEqual(get(stored, ['spec', key]), get(wanted, ['spec', key]));
  const fields = FIXED.filter(differs).map((key) => `spec.${key}`);
  return fields.join(', ') || 'a field of its spec';
}

/** In the order of their keys, which is how a ControllerRevision must have them. */
function withLabels(old: Strings, labels: Strings): Strings {
  return Object.fromEntries(sortBy(Object.entries({ ...old, ...labels }), 0));
}

function stringsAt(object: Fields | undefined, path: string): Strings {
  const found = get(object, path);
  return isFields(found) ? (found as Strings) : {};
}

function selectorOf(workload: Fields): Selector {
  return (get(workload, 'spec.selector') ?? {}) as Selector;
}

export function isSameSelector(wanted: Fields, live: LiveObject): boolean {
  return selectorText(selectorOf(wanted)) === selectorText(selectorOf(live));
}

function selectorText({ matchLabels, matchExpressions }: Selector): string {
  const terms = (matchExpressions ?? []).map(({ key, operator, values }) =>
    operator === 'Exists'
      ? key
      : operator === 'DoesNotExist'
        ? `!${key}`
        : `${key} ${operator?.toLowerCase()} (${(values ?? []).join(',')})`,
  );
  const equalities = sortBy(Object.entries(matchLabels ?? {}), 0).map(([key, value]) => `${key}=${value ?? ''}`);
  return [...equalities, ...terms].join(',');
}

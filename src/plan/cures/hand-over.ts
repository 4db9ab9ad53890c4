// A fixed field of a workload: a new controller takes over the running pods and the claims. It starts with the old pod
// template, so nothing rolls until Helm, after its hooks, gives it the new one.
import { cloneDeep, get, isEmpty, isEqual, omit, pick, pickBy, set, sortBy } from 'lodash-es';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { isFields, type Fields } from '../../yaml/value.ts';
import { covers } from '../client-patch.ts';
import type { Facts, Observed } from '../facts.ts';
import { inheritedMetadata, obstacleOf } from '../fixed-fields.ts';
import type { Cure, HandOver, Labels, Step } from '../steps.ts';

type Strings = Record<string, string>;

interface Selector {
  readonly matchLabels?: Strings | null;
  readonly matchExpressions?: readonly { key: string; operator: string; values?: string[] }[] | null;
}

const FIXED = ['selector', 'serviceName', 'podManagementPolicy', 'volumeClaimTemplates'];
const POD_LABELS = 'spec.template.metadata.labels';
const POD_VOLUMES = 'spec.template.spec.volumes';
const TEMPLATE_HASH = 'pod-template-hash';
const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';

export const handOver: Cure = (facts) =>
  facts.objects.flatMap((observed): Step[] => {
    const obstacle = obstacleOf(observed);
    if (obstacle?.way !== 'hand-over') return [];
    const { id, wanted, dependents } = observed;
    const { live } = obstacle;
    const selector = selectorOf(wanted);
    const keys = [
      ...Object.keys(selector.matchLabels ?? {}),
      ...(selector.matchExpressions ?? []).map(({ key }) => key),
    ];
    const labels = Object.fromEntries(keys.map((key) => [key, stringsAt(wanted, POD_LABELS)[key] ?? null]));
    const names = claimNames(wanted).filter((name) => !claimNames(live).includes(name));
    const handed: HandOver = {
      selector: selectorText(selectorOf(live)),
      labels,
      history: (dependents?.history ?? []).flatMap((each) => relabelledHistory(each, labels, selector)),
      services: servicesToSwitch(facts, live, labels),
      newClaims: names.length > 0 ? { names, selector: selectorText(selector) } : undefined,
    };
    const restarts = names.length > 0 ? ', and the pods restart one by one for their new claims' : '';
    const why = `its running pods go to a new controller${restarts}, since ${changedFields(observed, live)} cannot change`;
    const successor = successorOf(wanted, live, labels);
    return [
      { do: 'replace', id, uid: live.metadata.uid ?? '', successor, handOver: handed, why },
      ...renameInDns(observed, live),
    ];
  });

function successorOf(wanted: Fields, live: LiveObject, labels: Labels): LiveObject {
  const spec = { ...omit(cloneDeep(live.spec) as Fields, FIXED), ...pick(wanted.spec as Fields, FIXED) };
  const successor = { ...pick(live, 'apiVersion', 'kind'), metadata: inheritedMetadata(live), spec };
  set(successor, POD_LABELS, relabelled(stringsAt(live, POD_LABELS), labels));
  // The old template still mounts a claim that is dropped.
  const volumes = get(live, POD_VOLUMES, []) as Fields[];
  const dropped = claimNames(live).filter(
    (name) => !claimNames(wanted).includes(name) && !volumes.some((each) => each.name === name),
  );
  const standIn = (name: string): Fields =>
    (get(wanted, POD_VOLUMES) as Fields[] | undefined)?.find((each) => each.name === name) ?? { name, emptyDir: {} };
  if (dropped.length > 0) set(successor, POD_VOLUMES, [...volumes, ...dropped.map(standIn)]);
  return successor;
}

/** With the same labels as the controller's template, its history shows the pods to be up to date. */
function relabelledHistory(old: LiveObject, labels: Labels, selector: Selector): HandOver['history'] {
  const own = relabelled(old.metadata.labels ?? {}, labels);
  if (isEqual(own, old.metadata.labels)) return [];
  const metadata = { ...omit(inheritedMetadata(old), 'ownerReferences', 'managedFields'), labels: own };
  const successor = { ...omit(cloneDeep(old), 'status'), metadata } as LiveObject;
  const template = old.kind === 'ReplicaSet' ? POD_LABELS : `data.${POD_LABELS}`;
  set(successor, template, relabelled(stringsAt(old, template), labels));
  if (old.kind === 'ReplicaSet')
    set(successor, 'spec.selector', {
      ...selector,
      matchLabels: { ...selector.matchLabels, ...pick(own, TEMPLATE_HASH) },
    });
  return [{ uid: old.metadata.uid ?? '', successor }];
}

function servicesToSwitch({ objects, leaving }: Facts, workload: LiveObject, labels: Labels): HandOver['services'] {
  return [...objects, ...leaving].flatMap(({ id, object, live }) => {
    if (object.groupKind !== 'Service' || id.namespace !== workload.metadata.namespace) return [];
    const chosen = stringsAt(live, 'spec.selector');
    const selector = pickBy(labels, (value, key) => key in chosen && chosen[key] !== value);
    return !isEmpty(selector) && covers(stringsAt(workload, POD_LABELS), chosen) ? [{ id, selector }] : [];
  });
}

/** A pod keeps the DNS name of its first Service, and the controller rolls no pod for that alone. */
function renameInDns({ id, stored, wanted }: Observed, live: LiveObject): Step[] {
  const isRenamed = (get(wanted, 'spec.serviceName') ?? '') !== (get(live, 'spec.serviceName') ?? '');
  if (!isRenamed || !isEqual(get(stored, 'spec.template'), get(wanted, 'spec.template'))) return [];
  const body = set({}, ['spec', 'template', 'metadata', 'annotations', RESTARTED_AT], `for ${live.metadata.uid}`);
  return [
    {
      do: 'patch',
      id,
      type: 'merge',
      body,
      isAfterHelm: true,
      why: 'its pods roll, to take the DNS names of the new Service',
    },
  ];
}

/** The server names only `spec` for a StatefulSet. */
function changedFields({ stored, wanted }: Observed, live: LiveObject): string {
  const differs = (key: string): boolean => !isEqual(get(stored ?? live, ['spec', key]), get(wanted, ['spec', key]));
  return (
    FIXED.filter(differs)
      .map((key) => `spec.${key}`)
      .join(', ') || 'a field of its spec'
  );
}

/** In the order of their keys, which is how a ControllerRevision must have them. */
export function relabelled(old: Strings, labels: Labels): Strings {
  const entries = Object.entries({ ...old, ...labels }).filter((entry): entry is [string, string] => entry[1] !== null);
  return Object.fromEntries(sortBy(entries, 0));
}

function stringsAt(object: Fields | undefined, path: string): Strings {
  const found = get(object, path);
  return isFields(found) ? (found as Strings) : {};
}

function selectorOf(workload: Fields): Selector {
  return (get(workload, 'spec.selector') ?? {}) as Selector;
}

function claimNames(workload: Fields): string[] {
  return ((get(workload, 'spec.volumeClaimTemplates') ?? []) as LiveObject[]).map(({ metadata }) => metadata.name);
}

function selectorText({ matchLabels, matchExpressions }: Selector): string {
  const terms = (matchExpressions ?? []).map(({ key, operator, values = [] }) =>
    operator === 'Exists'
      ? key
      : operator === 'DoesNotExist'
        ? `!${key}`
        : `${key} ${operator.toLowerCase()} (${values.join(',')})`,
  );
  return [...Object.entries(matchLabels ?? {}).map(([key, value]) => `${key}=${value}`), ...terms].join(',');
}

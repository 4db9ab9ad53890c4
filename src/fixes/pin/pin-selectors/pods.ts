// What is known of a workload's pods: those that run today, and those that its next template will make.
import { get } from 'lodash-es';
import type { ObjectId } from '../../../findings/finding.ts';
import type { Path } from '../../../findings/path.ts';
import type { LiveObject } from '../../../kubernetes/live-object.ts';
import { POD_SPECS } from '../../../kubernetes/pod-specs.ts';
import { meets, type Requirement } from '../../../kubernetes/selector-text.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Placed } from '../../../manifest/placed.ts';
import { objectsIn, readStream } from '../../../manifest/stream.ts';
import { toYaml } from '../../../yaml/edit/write.ts';
import { labelsAt, requirementsAt, type Labels } from '../../shared/label-selectors.ts';
import { liveLabelsAt } from '../../shared/pinnable.ts';

export const OWN_SELECTOR: Path = ['spec', 'selector'];
/** The kinds whose selector cannot change. */
export const FIXED_SELECTOR_KINDS: readonly string[] = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map(
  (kind) => `${kind}.apps`,
);

export interface OldPods {
  /** The labels of the live template. After a stuck rollout, running pods have others. */
  readonly likely: Labels;
  /** What every running pod meets, since its controller selects it so. */
  readonly certain: readonly Requirement[];
  /** Whether the controller says that every pod is of the live template. */
  readonly isRolledOut: boolean;
}

export interface Pods {
  readonly id: ObjectId;
  readonly object: KubeObject;
  /** Where the template has its labels. */
  readonly path: Path;
  readonly inChart: Labels;
  /** The labels that new pods will have. */
  readonly next: Map<string, string>;
  readonly old: OldPods | undefined;
}

/** `added` are the labels that a step gives the running pods. */
export function podsOf({ id, object, live }: Placed, added: Labels = new Map()): Pods | undefined {
  const podSpec = POD_SPECS.get(object.groupKind);
  if (!podSpec || object.groupKind === 'PodTemplate') return undefined;
  const path = [...podSpec.slice(0, -1), 'metadata', 'labels'];
  const inChart = labelsAt(object, path);
  const pods = { id, object, path, inChart, next: new Map(inChart) };
  if (!live || !FIXED_SELECTOR_KINDS.includes(object.groupKind)) return { ...pods, old: undefined };
  const selected = requirementsAt(specAsObject(live), OWN_SELECTOR).filter(({ key }) => !added.has(key));
  const certain = [...selected, ...[...added].map(([key, value]) => equality(key, value))];
  const likely = new Map([...liveLabelsAt(live, path), ...added]);
  return { ...pods, old: { likely, certain, isRolledOut: isRolledOut(live) } };
}

/** The chart's labels for the keys that its own selector asks about. A hand-over adds them to the running pods. */
export function handOverLabels(workload: KubeObject): Labels {
  const keys = requirementsAt(workload, OWN_SELECTOR).map(({ key }) => key);
  return new Map(
    [...labelsAt(workload, ['spec', 'template', 'metadata', 'labels'])].filter(([key]) => keys.includes(key)),
  );
}

export function equality(key: string, value: string): Requirement {
  return { key, operator: 'in', values: [value] };
}

export function isEquality({ operator, values }: Requirement): boolean {
  return operator === 'in' && values.length === 1;
}

/** Whether every pod that meets all of `known` meets this too. */
export function follows(wanted: Requirement, known: readonly Requirement[]): boolean {
  return known.some(({ key, operator, values }) => {
    if (key !== wanted.key) return false;
    if (operator === 'in') return values.every((value) => meets(wanted, value));
    if (operator === 'absent') return meets(wanted, undefined);
    return operator === wanted.operator && wanted.values.every((value) => values.includes(value));
  });
}

/** So that one reader finds the selectors of manifests and of live objects. */
export function specAsObject({ apiVersion, kind, metadata: { name }, spec = {} }: LiveObject): KubeObject {
  const text = toYaml({ apiVersion, kind, metadata: { name }, spec });
  return objectsIn(readStream(text, 'the live object'))[0] as KubeObject;
}

function isRolledOut(live: LiveObject): boolean {
  const status = (field: string): unknown => get(live, ['status', field]);
  const [all, updated] =
    live.kind === 'DaemonSet' ? ['currentNumberScheduled', 'updatedNumberScheduled'] : ['replicas', 'updatedReplicas'];
  const isObserved =
    status('observedGeneration') !== undefined && status('observedGeneration') === live.metadata.generation;
  return isObserved && (status(all) ?? 0) === (status(updated) ?? 0);
}

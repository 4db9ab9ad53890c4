// Where kustomize writes labels, annotations and replica counts. Some of its rows name a kind and no group; so do these.
import { groupOf, type TypeMeta } from './group-kind.ts';

/** A place in the objects of a type. What it leaves out, any object fits. */
export interface FieldSpec {
  readonly group?: string;
  readonly version?: string;
  readonly kind?: string;
  /** A list on the way stands for each of its items. A key that ends in `[]` is a list, and is never made. */
  readonly path: readonly string[];
  /** Whether the maps on the way are made where they are absent. */
  readonly create: boolean;
}

type Type = Omit<FieldSpec, 'path' | 'create'>;

/** Keys between slashes, in which `\/` is a slash. */
export function fieldPath(text: string): string[] {
  return text.split(/(?<!\\)\//).map((key) => key.replaceAll('\\/', '/'));
}

export function appliesTo({ group, version, kind }: FieldSpec, type: TypeMeta): boolean {
  return (
    (!kind || kind === type.kind) &&
    (!group || group === groupOf(type.apiVersion)) &&
    (!version || version === type.apiVersion.split('/').at(-1))
  );
}

function rows(types: readonly Type[], paths: readonly string[], create: boolean): FieldSpec[] {
  return types.flatMap((type) => paths.map((path) => ({ ...type, path: fieldPath(path), create })));
}

const CONTROLLER: Type = { version: 'v1', kind: 'ReplicationController' };
const SETS: readonly Type[] = [{ kind: 'Deployment' }, { kind: 'ReplicaSet' }, { kind: 'DaemonSet' }];
const STATEFUL_SET: Type = { group: 'apps', kind: 'StatefulSet' };
const JOB: Type = { group: 'batch', kind: 'Job' };
const CRON_JOB: Type = { group: 'batch', kind: 'CronJob' };

function inTemplates(field: string, statefulSet: Type): FieldSpec[] {
  return [
    ...rows([{}], [`metadata/${field}`], true),
    ...rows([CONTROLLER, ...SETS, statefulSet, JOB], [`spec/template/metadata/${field}`], true),
    ...rows(
      [CRON_JOB],
      [`spec/jobTemplate/metadata/${field}`, `spec/jobTemplate/spec/template/metadata/${field}`],
      true,
    ),
  ];
}

export const ANNOTATION_PATHS: readonly FieldSpec[] = inTemplates('annotations', { kind: 'StatefulSet' });

export const OWN_LABEL_PATHS: readonly FieldSpec[] = rows([{}], ['metadata/labels'], true);

/** For `includeTemplates`. */
export const TEMPLATE_LABEL_PATHS: readonly FieldSpec[] = [
  ...inTemplates('labels', STATEFUL_SET),
  ...rows([STATEFUL_SET], ['spec/volumeClaimTemplates[]/metadata/labels'], true),
];

const PLACEMENTS = [
  ...['podAffinity', 'podAntiAffinity'].flatMap((affinity) => [
    `affinity/${affinity}/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm`,
    `affinity/${affinity}/requiredDuringSchedulingIgnoredDuringExecution`,
  ]),
  'topologySpreadConstraints',
].map((term) => `spec/template/spec/${term}/labelSelector/matchLabels`);

/** For `commonLabels` and `includeSelectors`. */
export const SELECTOR_LABEL_PATHS: readonly FieldSpec[] = [
  ...TEMPLATE_LABEL_PATHS,
  ...rows([{ version: 'v1', kind: 'Service' }, CONTROLLER], ['spec/selector'], true),
  ...rows([...SETS, STATEFUL_SET], ['spec/selector/matchLabels'], true),
  ...rows([{ group: 'apps', kind: 'Deployment' }, STATEFUL_SET], PLACEMENTS, false),
  ...rows([JOB, { group: 'policy', kind: 'PodDisruptionBudget' }], ['spec/selector/matchLabels'], false),
  ...rows([CRON_JOB], ['spec/jobTemplate/spec/selector/matchLabels'], false),
  ...rows(
    [{ group: 'networking.k8s.io', kind: 'NetworkPolicy' }],
    ['spec', 'spec/ingress/from', 'spec/egress/to'].map((peer) => `${peer}/podSelector/matchLabels`),
    false,
  ),
];

export const SCALED_KINDS: readonly string[] = ['Deployment', 'ReplicationController', 'ReplicaSet', 'StatefulSet'];

// Typed facts for the planner.
import { merge } from 'lodash-es';
import { Refused } from '../../src/findings/refusal.ts';
import type { Cause, LiveObject } from '../../src/kubernetes/live-object.ts';
import { marksOf } from '../../src/kubernetes/ownership.ts';
import type { KubeObject } from '../../src/manifest/object.ts';
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import type { Consent, Dependents, Facts, Method, Observed, Trial } from '../../src/plan/facts.ts';
import { makePlan, type Plan } from '../../src/plan/index.ts';
import type { Replace } from '../../src/plan/steps.ts';
import { toYaml } from '../../src/yaml/edit/write.ts';
import type { Fields } from '../../src/yaml/value.ts';

export const RELEASE = { name: 'rel', namespace: 'shop' };
export const OPEN: Trial = { kind: 'open' };
export const SAME: Trial = { kind: 'same' };
export const CLIENT_SIDE = { method: { isServerSide: false } };
export const RECREATE_ALL = { consent: { recreate: [{ kind: '*', name: '*' }] } };

export const body = (apiVersion: string, kind: string, name: string, rest: object = {}): LiveObject =>
  merge({ apiVersion, kind, metadata: { name, namespace: 'shop' } }, rest);

export const read = (data: Fields): KubeObject => objectsIn(readStream(toYaml(data), 'test'))[0] as KubeObject;

/** As the release has made it, with the UID `old`. */
export const live = (data: LiveObject, more: object = {}): LiveObject =>
  merge({ metadata: { uid: 'old' } }, data, marksOf(RELEASE), more);

export const causes = (...fields: string[]): Cause[] =>
  fields.map((field) => ({ reason: 'FieldValueInvalid', field, message: 'no' }));

export const fixed = (...fields: string[]): Trial => ({ kind: 'blocked', fixed: causes(...fields), clashes: [] });

export const dependents = (some: Partial<Dependents> = {}): Dependents => ({
  owned: [],
  isComplete: true,
  history: [],
  pods: [],
  claims: [],
  endpoints: undefined,
  ...some,
});

export const ownedBy = (uid: string, controller = true) => ({
  metadata: { ownerReferences: [{ apiVersion: 'v1', kind: 'Owner', name: 'owner', uid, controller }] },
});

export function workload(kind: string, labels: object, image = 'web:1', spec: object = {}): LiveObject {
  const template = { metadata: { labels: { ...labels } }, spec: { containers: [{ name: 'web', image }] } };
  return body('apps/v1', kind, 'web', { spec: merge({ selector: { matchLabels: labels }, template }, spec) });
}

/** By default the live object is the stored one, and nothing hangs on it. */
export function seen(
  wanted: LiveObject,
  stored: LiveObject | undefined,
  trial: Trial,
  more: Partial<Observed> = {},
): Observed {
  const object = read(wanted);
  return {
    id: object.id,
    object,
    wanted,
    stored,
    live: stored && live(stored),
    trial,
    dependents: dependents(),
    ...more,
  };
}

export type MoreFacts = Partial<Omit<Facts, 'consent' | 'method'>> & {
  consent?: Partial<Consent>;
  method?: Partial<Method>;
};

export function factsOf(objects: readonly Observed[], more: MoreFacts = {}): Facts {
  return {
    verb: 'upgrade',
    release: RELEASE,
    revision: 3,
    objects,
    hooks: [],
    leaving: [],
    madeAside: new Set(),
    handedOver: new Set(),
    folderObjects: [],
    crds: [],
    served: new Set(objects.map(({ id }) => `${id.apiVersion}/${id.kind}`)),
    absentNamespaces: new Set(),
    ...more,
    method: { isServerSide: true, forcesConflicts: false, replaces: false, ...more.method },
    consent: { recreate: [], takesOwnership: false, createsNamespace: false, runsHooks: true, ...more.consent },
  };
}

export const plan = (objects: readonly Observed[], more?: MoreFacts): Plan => makePlan(factsOf(objects, more));

export const doings = ({ steps }: Pick<Plan, 'steps'>): string[] => steps.map((step) => `${step.do} ${step.id?.name}`);

export const replaceIn = ({ steps }: Plan): Replace => steps.find((step) => step.do === 'replace') as Replace;

/** Empty where nothing is refused. */
export function refusal({ refusals }: Plan): string {
  const { message, remedy } = new Refused(refusals);
  return refusals.length > 0 ? `${message}\n${remedy}` : '';
}

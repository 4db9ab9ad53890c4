// Reads the live objects, and has the server try those that change. Nothing is written.
import { get, memoize, uniq, uniqBy } from 'lodash-es';
import { unlessForbidden } from '../cluster/client.ts';
import type { Cluster } from '../cluster/objects.ts';
import type { Served } from '../cluster/served.ts';
import type { ObjectId } from '../findings/finding.ts';
import type { Recorder } from '../findings/recorder.ts';
import { definedKind, isCrd } from '../kubernetes/crd.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Scopes } from '../kubernetes/scopes.ts';
import { markKeep } from '../manifest/keep.ts';
import type { KubeObject } from '../manifest/object.ts';
import { Resource } from '../manifest/resource.ts';
import { keepClaimSize } from '../plan/claim-size.ts';
import { wasMadeAside } from '../plan/cures/ownership.ts';
import { keyOf, type Dependents, type Facts, type Observed, type Placed } from '../plan/facts.ts';
import { obstacleOf } from '../plan/fixed-fields.ts';
import { bodyOf, eventsOf } from '../plan/marks.ts';
import { AUTOSCALER, differsInReplicas, keepReplicas } from '../plan/replicas.ts';
import type { Step } from '../plan/steps.ts';
import { isUnchanged, tryCreating, tryObject, type Method } from './trial.ts';

/** Reads each live object once, so that the reading can start while Helm renders. */
export class LiveObjects {
  readonly get = memoize(
    (id: ObjectId): Promise<LiveObject | undefined> => (id.name ? this.cluster.get(id) : Promise.resolve(undefined)),
    (id) => `${id.apiVersion} ${keyOf(id)}`,
  );

  constructor(
    readonly cluster: Cluster,
    readonly served: Served,
    readonly namespace: string,
  ) {}

  /** `scopes` tells of a kind that is not served yet. */
  place({ id }: KubeObject, scopes?: Scopes): ObjectId {
    const resource = this.served.resourceOf({ ...id, apiVersion: this.served.versionOf(id) ?? '' });
    const isNamespaced = resource?.namespaced ?? scopes?.of(id) !== 'Cluster';
    return { ...id, namespace: isNamespaced ? (id.namespace ?? this.namespace) : undefined };
  }

  /** For what Helm itself can do without seeing. */
  async peek(id: ObjectId): Promise<LiveObject | undefined | 'hidden'> {
    return unlessForbidden(this.get(id), 'hidden');
  }

  async placed(objects: readonly KubeObject[], scopes?: Scopes): Promise<Placed[]> {
    const read = async (object: KubeObject): Promise<Placed> => {
      const id = this.place(object, scopes);
      const live = await this.peek(id);
      return { id, object, live: live === 'hidden' ? undefined : live };
    };
    return Promise.all(objects.map(read));
  }
}

export function namespaceId(name: string): ObjectId {
  return { apiVersion: 'v1', kind: 'Namespace', name };
}

export interface Observing extends Pick<Facts, 'verb' | 'release' | 'consent' | 'revision' | 'crds' | 'served'> {
  readonly method: Method;
  readonly scopes: Scopes;
  readonly next: { readonly objects: readonly KubeObject[]; readonly hooks: readonly KubeObject[] };
  readonly before: { readonly objects: readonly KubeObject[]; readonly hooks: readonly KubeObject[] };
  /** What the stored release's crds/ held. It is read only if an object is in the way. */
  readonly storedFolders: () => readonly KubeObject[];
  readonly folderObjects: readonly KubeObject[];
  /** The kinds whose CRD is about to be written apart from the release. */
  readonly changingKinds: readonly string[];
}

/** `recorder` takes what the fixes that need live facts change. They are told of in the steps. */
export async function observe(
  job: Observing,
  reader: LiveObjects,
  recorder: Recorder,
): Promise<{ facts: Facts; told: Step[] }> {
  const { verb, release, next, before, method, scopes } = job;
  const keyIn = (object: KubeObject): string => keyOf(reader.place(object, scopes));
  const storedAs = (objects: readonly KubeObject[]): Map<string, KubeObject> =>
    new Map(objects.map((each) => [keyIn(each), each]));
  const [stored, storedHooks, staying] = [
    storedAs(before.objects),
    storedAs(before.hooks),
    new Set(next.objects.map(keyIn)),
  ];
  const [placed, leaving, folderObjects] = await Promise.all([
    reader.placed(next.objects, scopes),
    reader.placed(
      uniqBy(before.objects, keyIn).filter((each) => !staying.has(keyIn(each))),
      scopes,
    ),
    reader.placed(job.folderObjects, scopes),
  ]);
  const isInTheWay = placed.some(({ id, live }) => live && !stored.has(keyOf(id)));
  const madeAside = new Set(isInTheWay ? [...storedHooks.keys(), ...job.storedFolders().map(keyIn)] : []);

  for (const each of placed.filter(({ id, object }) => isCrd(object) && !stored.has(keyOf(id))))
    if (wasMadeAside(each, { ...job, madeAside })) markKeep(new Resource(each.object, recorder));
  const told = [
    ...(await keepScaled(placed, stored, leaving, reader.cluster, recorder)),
    ...(verb === 'rollback' ? placed.flatMap((each) => keepClaimSize(each, recorder)) : []),
  ];

  const subjectOf = (each: Placed, old: KubeObject | undefined, marks?: Facts['release']): Omit<Observed, 'trial'> => ({
    ...each,
    wanted: bodyOf(each.object, each.id, marks),
    stored: old && bodyOf(old, each.id, marks),
  });
  const subjects = placed.map((each) => subjectOf(each, stored.get(keyOf(each.id)), release));
  const changingCrds = subjects.filter((each) => isCrd(each.object) && !isUnchanged(each, method));
  // The server would judge these by a schema that is about to be replaced.
  const open = new Set([...job.changingKinds, ...changingCrds.map(({ object }) => definedKind(object))]);
  const tryOne = async (subject: Omit<Observed, 'trial'>): Promise<Observed> => {
    if (isUnchanged(subject, method)) return { ...subject, trial: { kind: 'same' } };
    if (open.has(subject.object.groupKind)) return { ...subject, trial: { kind: 'open' } };
    const observed = { ...subject, trial: await tryObject(subject, method, reader.cluster) };
    const obstacle = obstacleOf(observed);
    return obstacle?.way === 'hand-over'
      ? { ...observed, dependents: await dependentsOf(obstacle.live, reader.cluster) }
      : observed;
  };
  const tryHook = async (object: KubeObject): Promise<Observed> => {
    const id = reader.place(object, scopes);
    const subject = subjectOf({ id, object, live: undefined }, storedHooks.get(keyOf(id)));
    const isTried = job.consent.runsHooks && eventsOf(object, verb).length > 0 && !open.has(object.groupKind);
    // Helm deletes the last run's hook first, so only a new object is tried.
    return {
      ...subject,
      trial: isTried
        ? await tryCreating(subject, { ...method, isServerSide: false }, reader.cluster)
        : { kind: 'open' },
    };
  };
  const names = uniq([release.namespace, ...placed.flatMap(({ id }) => id.namespace ?? [])]);
  const [objects, hooks, namespaces] = await Promise.all([
    Promise.all(subjects.map(tryOne)),
    Promise.all(next.hooks.map(tryHook)),
    Promise.all(names.map((name) => reader.peek(namespaceId(name)))),
  ]);
  const absentNamespaces = new Set(names.filter((_, index) => !namespaces[index]));
  return {
    facts: {
      ...job,
      isServerSide: method.isServerSide,
      objects,
      hooks,
      leaving,
      folderObjects,
      madeAside,
      absentNamespaces,
    },
    told,
  };
}

async function keepScaled(
  placed: readonly Placed[],
  stored: ReadonlyMap<string, KubeObject>,
  leaving: readonly Placed[],
  cluster: Cluster,
  recorder: Recorder,
): Promise<Step[]> {
  const differing = placed.filter(differsInReplicas);
  const lists = uniq(differing.map(({ id }) => id.namespace)).map((namespace) =>
    unlessForbidden(cluster.list(AUTOSCALER, { namespace }), []),
  );
  const going = new Set(leaving.map(({ live }) => live?.metadata.uid));
  const autoscalers = (await Promise.all(lists))
    .flat()
    .filter(({ metadata }) => ![metadata, ...(metadata.ownerReferences ?? [])].some(({ uid }) => going.has(uid)));
  return differing.flatMap((each) =>
    keepReplicas(each, stored.get(keyOf(each.id))?.get(['spec', 'replicas']), autoscalers, recorder),
  );
}

async function dependentsOf(workload: LiveObject, cluster: Cluster): Promise<Dependents> {
  const { namespace, uid } = workload.metadata;
  const [history, claims] = await Promise.all([
    cluster.list(
      { apiVersion: 'apps/v1', kind: workload.kind === 'Deployment' ? 'ReplicaSet' : 'ControllerRevision' },
      { namespace },
    ),
    get(workload, 'spec.volumeClaimTemplates')
      ? cluster.list({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' }, { namespace })
      : [],
  ]);
  return {
    history: history.filter(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.uid === uid)),
    claims,
  };
}

// Reads the live objects, and has the server try those that change. Nothing is written.
import { get, uniq, uniqBy } from 'lodash-es';
import { namespaceId, type LiveObjects } from '../../cluster/live-objects.ts';
import type { Cluster } from '../../cluster/objects.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { Resource } from '../../fixes/resource.ts';
import { markKeep } from '../../fixes/shared/keep.ts';
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Scopes } from '../../kubernetes/scopes.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { bodyOf, type Placed } from '../../manifest/placed.ts';
import { keepClaimSize } from '../../plan/claim-size.ts';
import { wasMadeAside } from '../../plan/cures/ownership.ts';
import type { Dependents, Facts, Observed } from '../../plan/facts.ts';
import { obstacleOf } from '../../plan/fixed-fields.ts';
import type { Step } from '../../plan/steps.ts';
import { isUnchanged, tryCreating, tryObject, type Method } from './dry-run.ts';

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
  const keyIn = (object: KubeObject): string => objectKey(reader.place(object, scopes));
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
  const isInTheWay = placed.some(({ id, live }) => live && !stored.has(objectKey(id)));
  const madeAside = new Set(isInTheWay ? [...storedHooks.keys(), ...job.storedFolders().map(keyIn)] : []);

  for (const each of placed.filter(({ id, object }) => isCrd(object) && !stored.has(objectKey(id))))
    if (wasMadeAside(each, { ...job, madeAside })) markKeep(new Resource(each.object, recorder));
  const told = [...(verb === 'rollback' ? placed.flatMap((each) => keepClaimSize(each, recorder)) : [])];

  const subjectOf = (each: Placed, old: KubeObject | undefined, marks?: Facts['release']): Omit<Observed, 'trial'> => ({
    ...each,
    wanted: bodyOf(each.object, each.id, marks),
    stored: old && bodyOf(old, each.id, marks),
  });
  const subjects = placed.map((each) => subjectOf(each, stored.get(objectKey(each.id)), release));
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
    const subject = subjectOf({ id, object, live: undefined }, storedHooks.get(objectKey(id)));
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

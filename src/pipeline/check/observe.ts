// Reads the live objects, and has the server try those that change. Nothing is written, and no manifest is edited.
import { uniq, uniqBy } from 'lodash-es';
import { namespaceId, type LiveObjects } from '../../cluster/live-objects.ts';
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Scopes } from '../../kubernetes/scopes.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { bodyOf, type Placed } from '../../manifest/placed.ts';
import { meetsLeftover } from '../../plan/cures/leftover-hooks.ts';
import { asksForLargerClaims } from '../../plan/cures/claim-templates.ts';
import { renamesService } from '../../plan/cures/pod-names.ts';
import type { Facts, Observed } from '../../plan/facts.ts';
import { obstacleOf } from '../../plan/fixed-fields.ts';
import { withOwnErrorsOnly } from '../../plan/left-to-helm.ts';
import { readDependents } from './dependents.ts';
import { isUnchanged, tryCreating, tryObject, tryUnchanged } from './dry-run.ts';

interface Manifest {
  readonly objects: readonly KubeObject[];
  readonly hooks: readonly KubeObject[];
}

export interface Observing extends Pick<
  Facts,
  'verb' | 'release' | 'consent' | 'method' | 'revision' | 'crds' | 'served' | 'handedOver'
> {
  readonly scopes: Scopes;
  readonly next: Manifest;
  readonly before: Manifest;
  /** The hooks of other revisions whose objects may be live. */
  readonly earlierHooks: readonly KubeObject[];
  /** What the stored release's crds/ held. It is read only if an object is in the way. */
  readonly storedFolders: () => readonly KubeObject[];
  readonly folderObjects: readonly KubeObject[];
  /** The kinds whose CRD is about to be written apart from the release. */
  readonly changingKinds: readonly string[];
  /** By `objectKey`: the objects that an unfinished step will change first, so that no dry run can judge them yet. */
  readonly unjudged: ReadonlySet<string>;
}

type Untried = Omit<Observed, 'trial'>;

export async function observe(observing: Observing, reader: LiveObjects): Promise<Facts> {
  const { verb, release, next, before, method, scopes, consent } = observing;
  const keyIn = (object: KubeObject): string => objectKey(reader.place(object, scopes));
  const byKey = (objects: readonly KubeObject[]): Map<string, KubeObject> =>
    new Map(objects.map((each) => [keyIn(each), each]));
  const [stored, storedHooks, staying] = [byKey(before.objects), byKey(before.hooks), byKey(next.objects)];
  const [placed, leaving, folderObjects] = await Promise.all([
    reader.placed(next.objects, scopes),
    reader.placed(
      uniqBy(before.objects, keyIn).filter((each) => !staying.has(keyIn(each))),
      scopes,
    ),
    reader.placed(observing.folderObjects, scopes),
  ]);
  const isInTheWay = placed.some(({ id, live }) => live && !stored.has(objectKey(id)));
  const aside = [...before.hooks, ...observing.earlierHooks, ...(isInTheWay ? observing.storedFolders() : [])];

  const withBodies = (each: Placed, old: KubeObject | undefined, marks?: Facts['release']): Untried => ({
    ...each,
    wanted: bodyOf(each.object, each.id, marks),
    stored: old && bodyOf(old, each.id, marks),
  });
  const subjects = placed.map((each) => withBodies(each, stored.get(objectKey(each.id)), release));
  const changingCrds = subjects.filter((each) => isCrd(each.object) && !isUnchanged(each, method));
  // The server would judge these by a schema that is about to be replaced.
  const open = new Set([...observing.changingKinds, ...changingCrds.map(({ object }) => definedKind(object))]);
  const tryOne = async (subject: Untried): Promise<Observed> => {
    if (isUnchanged(subject, method)) return { ...subject, trial: await tryUnchanged(subject, method, reader.cluster) };
    const isOpen = open.has(subject.object.groupKind) || observing.unjudged.has(objectKey(subject.id));
    return { ...subject, trial: isOpen ? { kind: 'open' } : await tryObject(subject, method, reader.cluster) };
  };
  const tryHook = async (object: KubeObject): Promise<Observed> => {
    const id = reader.place(object, scopes);
    const subject = withBodies({ id, object, live: undefined }, storedHooks.get(objectKey(id)));
    if (!consent.runsHooks || eventsOf(object, verb).length === 0) return { ...subject, trial: { kind: 'open' } };
    const [trial, [leftover]] = await Promise.all([
      open.has(object.groupKind)
        ? ({ kind: 'open' } as const)
        : tryCreating(subject, { ...method, isServerSide: false }, reader.cluster),
      reader.placed(meetsLeftover(object) ? [object] : [], scopes),
    ]);
    const live = leftover?.live;
    return { ...subject, trial, live, dependents: live && (await readDependents(live, reader)) };
  };
  const names = uniq([release.namespace, ...placed.flatMap(({ id }) => id.namespace ?? [])]);
  const [tried, hooks, namespaces] = await Promise.all([
    Promise.all(subjects.map(tryOne)),
    Promise.all(next.hooks.map(tryHook)),
    Promise.all(names.map((name) => reader.peek(namespaceId(name)))),
  ]);
  const withDependents = async (observed: Observed): Promise<Observed> => {
    const { live } = observed;
    const mayTakeStep = live && (obstacleOf(observed) ?? (asksForLargerClaims(observed) || renamesService(observed)));
    return mayTakeStep ? { ...observed, dependents: await readDependents(live, reader) } : observed;
  };
  const objects = withOwnErrorsOnly({ verb, consent, objects: tried, hooks, leaving });
  return {
    ...observing,
    objects: await Promise.all(objects.map(withDependents)),
    hooks,
    leaving,
    folderObjects,
    madeAside: new Set(aside.map(keyIn)),
    absentNamespaces: new Set(names.filter((_, index) => !namespaces[index])),
  };
}

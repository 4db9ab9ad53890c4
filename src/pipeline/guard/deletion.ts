// What goes with the objects that an uninstall or a rollback deletes.
import { uniq, uniqBy } from 'lodash-es';
import type { Cluster } from '../../cluster/objects.ts';
import { Failure } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import { describe } from '../../findings/words.ts';
import { claimsDeletedWith, claimsOf, claimTemplatesOf } from '../../guard/claims.ts';
import { isPassingKind, outsidersAmong, ownerIdsOf, type Outsiders } from '../../guard/outsiders.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import { groupKindOf } from '../../kubernetes/group-kind.ts';
import { DATA_KINDS } from '../../kubernetes/kinds.ts';
import { idOf, type LiveObject } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Scopes } from '../../kubernetes/scopes.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Run } from '../run.ts';
import { look } from './look.ts';

export interface Deleting {
  /** Without those that are kept. */
  readonly deleted: readonly KubeObject[];
  /** The stored manifest and its hooks. */
  readonly release: readonly KubeObject[];
  readonly releaseName: string;
  readonly scopes: Scopes;
}

export interface DataAtUninstall {
  /** The live objects that hold data and go, the claims of StatefulSets among them. */
  readonly data: readonly ObjectId[];
  /** What a CRD or a Namespace would take along, and is another's or is kept. None under --no-guard. */
  readonly outsiders: readonly Outsiders[];
}

export async function readDeletion(job: Deleting, run: Run): Promise<DataAtUninstall> {
  const place = ({ id }: KubeObject): ObjectId => ({
    ...id,
    namespace: job.scopes.effectiveNamespace(id, run.namespace.name),
  });
  const holders = job.deleted.filter(({ groupKind }) => DATA_KINDS.has(groupKind));
  const sets = job.deleted
    .map((each) => ({ id: place(each), templates: claimTemplatesOf(each) }))
    .filter(({ templates }) => templates.length > 0);
  if (holders.length + sets.length === 0) return { data: [], outsiders: [] };
  const objects = [...holders.map(place), ...sets.map(({ id }) => id)];
  const sight = await look({ objects, claimsIn: uniq(sets.map(({ id }) => id.namespace)) }, run);
  const cluster = await run.cluster();
  if (cluster instanceof Failure) throw cluster;
  const containers = run.settings.guard ? holders.filter((each) => isCrd(each) || each.groupKind === 'Namespace') : [];
  if ('reason' in sight) {
    if (containers[0]) throw unchecked(containers[0].id, sight.reason);
    return { data: holders.map(place), outsiders: [] };
  }

  const isLive = (each: KubeObject): boolean => sight.objects.has(objectKey(place(each)));
  const namespaces = holders.filter(({ groupKind }) => groupKind === 'Namespace').map(({ id }) => id.name);
  const claims = sets.flatMap((set) => {
    const [live, within] = [sight.objects.get(objectKey(set.id)), sight.claims.get(set.id.namespace) ?? []];
    if (namespaces.includes(set.id.namespace)) return claimsOf(set, within);
    return live ? claimsDeletedWith(set, live, within) : [];
  });
  const own = {
    name: job.releaseName,
    namespace: run.namespace.name,
    objects: [...[...job.deleted, ...job.release.filter(isHook)].map(place), ...claims.map(idOf)],
  };
  const outsiders = await Promise.all(
    containers.filter(isLive).map(async (holder): Promise<Outsiders> => {
      try {
        const held = await heldBy(holder, cluster);
        return { holder: place(holder), objects: outsidersAmong(held, await ownersOf(held, cluster), own) };
      } catch (error) {
        throw error instanceof Failure ? unchecked(holder.id, error.message) : error;
      }
    }),
  );
  return {
    data: [...holders.filter(isLive).map(place), ...claims.map(idOf)],
    outsiders: outsiders.filter(({ objects }) => objects.length > 0),
  };
}

function unchecked(id: ObjectId, reason: string): Failure {
  const message = `refused: this could delete what others keep in ${describe(id)}. That cannot be checked, because ${reason}`;
  return new Failure(message, 'Mark it helm.sh/resource-policy=keep. For a deletion that is meant, pass --no-guard.');
}

async function heldBy(holder: KubeObject, cluster: Cluster): Promise<LiveObject[]> {
  const all = uniqBy((await cluster.served()).all, groupKindOf);
  // What cannot be deleted, such as metrics, is not stored either.
  const types = isCrd(holder)
    ? all.filter((type) => groupKindOf(type) === definedKind(holder))
    : all.filter(
        (type) =>
          type.namespaced && !isPassingKind(type) && ['list', 'delete'].every((verb) => type.verbs.includes(verb)),
      );
  const namespace = isCrd(holder) ? undefined : holder.id.name;
  return (await Promise.all(types.map((type) => cluster.list(type, { namespace, metadataOnly: true })))).flat();
}

/** The owners that are not among the objects themselves, and theirs in turn. */
async function ownersOf(objects: readonly LiveObject[], cluster: Cluster): Promise<LiveObject[]> {
  const asked = new Set(objects.map((each) => objectKey(idOf(each))));
  const owners: LiveObject[] = [];
  for (let last = objects; last.length > 0; owners.push(...last)) {
    const ids = uniqBy(last.flatMap(ownerIdsOf), objectKey).filter((id) => !asked.has(objectKey(id)));
    for (const id of ids) asked.add(objectKey(id));
    last = (await Promise.all(ids.map((id) => cluster.get(id, { metadataOnly: true })))).flatMap((each) => each ?? []);
  }
  return owners;
}

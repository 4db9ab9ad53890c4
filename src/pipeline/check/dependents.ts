// Reads what hangs on a live object that a step may delete.
import { get, uniqBy } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { groupKindOf } from '../../kubernetes/group-kind.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import type { Dependents } from '../../plan/facts.ts';

const HISTORY_KINDS: Readonly<Record<string, string>> = {
  'Deployment.apps': 'ReplicaSet',
  'StatefulSet.apps': 'ControllerRevision',
  'DaemonSet.apps': 'ControllerRevision',
};

/** No index leads from an owner to what it owns, so the metadata of every kind is listed, as the garbage collector does. */
export async function readDependents(owner: LiveObject, reader: LiveObjects): Promise<Dependents> {
  const { namespace, name, uid } = owner.metadata;
  const list = (apiVersion: string, kind: string, metadataOnly = false): Promise<LiveObject[] | undefined> =>
    reader.list({ apiVersion, kind }, { namespace, metadataOnly }).catch((error: unknown) => {
      if (error instanceof ClusterFailure && error.status !== undefined) return undefined;
      throw error;
    });
  // An object outside any namespace can own one in every namespace.
  const kinds = uniqBy(reader.served.all, groupKindOf).filter(
    ({ kind, namespaced, verbs }) =>
      (namespaced || !namespace) && kind !== 'Event' && verbs.includes('list') && verbs.includes('delete'),
  );
  const historyKind = HISTORY_KINDS[groupKindOf(owner)];
  const [lists, history, pods, claims, endpoints] = await Promise.all([
    Promise.all(kinds.map(({ apiVersion, kind }) => list(apiVersion, kind, true))),
    historyKind ? list('apps/v1', historyKind) : [],
    historyKind ? list('v1', 'Pod', owner.kind !== 'StatefulSet') : [],
    get(owner, 'spec.volumeClaimTemplates') ? list('v1', 'PersistentVolumeClaim') : [],
    groupKindOf(owner) === 'Service'
      ? reader.peek({ apiVersion: 'v1', kind: 'Endpoints', namespace, name })
      : undefined,
  ]);
  const isOwned = ({ metadata }: LiveObject): boolean =>
    (metadata.ownerReferences ?? []).some((each) => each.uid === uid);
  return {
    owned: lists.flatMap((each) => each?.filter(isOwned) ?? []),
    isComplete: !lists.includes(undefined),
    history: history?.filter(isOwned) ?? [],
    pods: history && pods,
    claims,
    endpoints: endpoints === 'hidden' ? undefined : endpoints,
  };
}

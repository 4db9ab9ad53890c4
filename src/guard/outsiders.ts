// A CRD or a Namespace takes all that it holds with it, whoever made that.
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { describe, someOf } from '../findings/words.ts';
import { groupKindOf, type TypeMeta } from '../kubernetes/group-kind.ts';
import { idOf, type LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { annotateCommands } from './refusal.ts';

export interface Outsiders {
  readonly holder: ObjectId;
  readonly objects: readonly ObjectId[];
}

/** The release that is being deleted. */
export interface Own {
  readonly name: string;
  readonly namespace: string | undefined;
  /** Its objects that are not kept, its hooks, and its StatefulSets' claims. */
  readonly objects: readonly ObjectId[];
}

/** They only record what is going on, and are made again. */
const PASSING_KINDS = ['Event', 'Event.events.k8s.io', 'Lease.coordination.k8s.io'];
/** Kubernetes puts these into every namespace. */
const IN_EVERY_NAMESPACE = ['ServiceAccount/default', 'ConfigMap/kube-root-ca.crt'];

export function isPassingKind(type: TypeMeta): boolean {
  return PASSING_KINDS.includes(groupKindOf(type));
}

/** A reference names no namespace: the owner is in the object's own, or in none. */
export function ownerIdsOf(object: LiveObject): ObjectId[] {
  const id = idOf(object);
  const owners = (object.metadata.ownerReferences ?? []).map(({ apiVersion, kind, name }) => ({
    ...id,
    apiVersion,
    kind,
    name,
  }));
  // Kubernetes makes these for a Service, and names no owner.
  return groupKindOf(id) === 'Endpoints' ? [...owners, { ...id, kind: 'Service' }] : owners;
}

/** Those of `held` that are neither the release's, nor made for one of its objects. `owners` are others that are live. */
export function outsidersAmong(held: readonly LiveObject[], owners: readonly LiveObject[], own: Own): ObjectId[] {
  const keysOf = (id: ObjectId): string[] => [objectKey(id), objectKey({ ...id, namespace: undefined })];
  const ours = new Set(own.objects.map(objectKey));
  const live = new Map([...owners, ...held].map((object) => [objectKey(idOf(object)), object]));
  const isOurs = (key: string, seen: readonly string[]): boolean => {
    if (ours.has(key)) return true;
    const object = seen.includes(key) ? undefined : live.get(key);
    return (object ? ownerIdsOf(object) : []).flatMap(keysOf).some((owner) => isOurs(owner, [...seen, key]));
  };
  return held.filter((each) => !countsForNothing(each, own) && !isOurs(objectKey(idOf(each)), [])).map(idOf);
}

function countsForNothing(object: LiveObject, own: Own): boolean {
  const { name, namespace, labels, deletionTimestamp } = object.metadata;
  // Our lock and our journal lie beside Helm's records, with the same two labels.
  const isRevision =
    namespace === own.namespace && /^helm(?:-fixup(?:-\w+)?)?$/.test(labels?.owner ?? '') && labels?.name === own.name;
  return isRevision || deletionTimestamp !== undefined || IN_EVERY_NAMESPACE.includes(`${groupKindOf(object)}/${name}`);
}

/** `context` is the kubeconfig's, for the command that is offered. */
export function refuseOutsiders(outsiders: readonly Outsiders[], context?: string): void {
  if (outsiders.length === 0) return;
  const clauses = outsiders.map(
    ({ holder, objects }) => `${describe(holder)} holds ${someOf(objects.map(describe), 5)}`,
  );
  const holders = outsiders.map(({ holder }) => holder);
  const remedy = [
    'Delete those objects first. Or keep what holds them, and run the same command again:',
    ...annotateCommands(holders, context).map((command) => `  ${command}`),
    'For a deletion that is meant, pass --no-guard.',
  ];
  throw new Failure(
    `refused: this would delete objects that are not the release's to delete: ${clauses.join('; ')}`,
    remedy.join('\n'),
  );
}

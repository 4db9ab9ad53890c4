// When a live object may be deleted ahead of Helm, and what must then be spared.
import { get, omit } from 'lodash-es';
import type { Refusal } from '../findings/refusal.ts';
import { describe, someOf } from '../findings/words.ts';
import { otherOwnerOf } from '../guard/taken-over.ts';
import { idOf, type LiveObject } from '../kubernetes/live-object.ts';
import type { Dependents, Facts } from './facts.ts';
import { inheritedMetadata } from './fixed-fields.ts';
import type { Owned, Replace } from './steps.ts';

/** The cloud's controller removes this one itself, once it has released the address that the user has agreed to lose. */
const LOAD_BALANCER_FINALIZER = 'service.kubernetes.io/load-balancer-cleanup';
const SLICE_MANAGER = 'endpointslice.kubernetes.io/managed-by';

/** By the owner's kind: what its controller makes by itself, and takes up or makes again for a successor. */
const CONTROLLERS_OWN: Readonly<Record<string, readonly string[]>> = {
  Deployment: ['ReplicaSet'],
  ReplicaSet: ['Pod'],
  DaemonSet: ['Pod', 'ControllerRevision'],
  StatefulSet: ['Pod', 'ControllerRevision'],
  Job: ['Pod'],
  Pod: ['PersistentVolumeClaim', 'ResourceClaim'],
};

export interface Doomed {
  readonly live: LiveObject;
  readonly dependents: Dependents | undefined;
  /** Whether the step itself creates the next object, which can then take what this one owns. */
  readonly hasSuccessor: boolean;
}

/** Undefined where the object may be deleted. `need` says why it would be: "spec.selector cannot change". */
export function refuseDeletion(
  { live, dependents, hasSuccessor }: Doomed,
  need: string,
  { release, consent }: Pick<Facts, 'release' | 'consent'>,
): Refusal | undefined {
  const refusal = (fault: string, rest: Pick<Refusal, 'remedy' | 'flags'>): Refusal => ({
    do: 'refuse',
    id: idOf(live),
    problem: `${need}, and it cannot be deleted safely: ${fault}`,
    ...rest,
  });
  const owner = consent.takesOwnership ? undefined : otherOwnerOf(live, release);
  if (owner) return refusal(`it now belongs to the release ${owner}`, { flags: ['--take-ownership'] });
  const finalizers = ((live.metadata.finalizers ?? []) as string[]).filter((each) => each !== LOAD_BALANCER_FINALIZER);
  const ownsAny = ownedBy(live, dependents).length > 0 || ownsClaims(live);
  if (finalizers.length > 0)
    return refusal(`it has the finalizer ${someOf(finalizers)}`, {
      remedy: `Delete it yourself${ownsAny ? ', with --cascade=orphan so that what it owns stays' : ''}. Run the same command again once it is gone.`,
    });
  // A StatefulSet is made to let go of its claims first.
  const lost = ownedBy(live, dependents).filter(
    ({ id }) => !hasSuccessor && !(ownsClaims(live) && id.kind === 'PersistentVolumeClaim'),
  );
  if (lost.length === 0) return undefined;
  return refusal(`it owns ${someOf(lost.map(({ id }) => describe(id)))}, which would go with it`, {
    remedy:
      'Take their ownerReferences off, or delete it yourself with --cascade=orphan. Then run the same command again.',
  });
}

/** The parts of a step with a successor that keep what depends on the object. */
export function spared(live: LiveObject, dependents: Dependents | undefined): Pick<Replace, 'owned' | 'endpoints'> {
  const [owned, endpoints] = [ownedBy(live, dependents), dependents?.endpoints];
  const keepsEndpoints = endpoints && !get(live, 'spec.selector');
  return {
    // What could not be listed loses its owner, and stays.
    ...((owned.length > 0 || !dependents?.isComplete) && { owned }),
    ...(keepsEndpoints && {
      endpoints: { ...endpoints, metadata: omit(inheritedMetadata(endpoints), 'ownerReferences') } as LiveObject,
    }),
  };
}

export function ownsClaims(live: LiveObject): boolean {
  return get(live, 'spec.persistentVolumeClaimRetentionPolicy.whenDeleted') === 'Delete';
}

function ownedBy(owner: LiveObject, dependents: Dependents | undefined): Owned[] {
  return (dependents?.owned ?? []).flatMap((each) => {
    const reference = each.metadata.ownerReferences?.find(({ uid }) => uid === owner.metadata.uid);
    const isControllers =
      (reference?.controller && CONTROLLERS_OWN[owner.kind]?.includes(each.kind)) ||
      each.metadata.labels?.[SLICE_MANAGER] === 'endpointslice-controller.k8s.io';
    return reference && !isControllers ? [{ id: idOf(each), reference }] : [];
  });
}

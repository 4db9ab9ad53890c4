// The marks that make data outlive its place in a release.
import { RESOURCE_POLICY, RETAINS_CLAIMS } from '../../kubernetes/annotations.ts';
import { STATEFUL_SET, WHEN_DELETED } from '../../kubernetes/kinds.ts';
import type { Reader } from '../../manifest/reader.ts';
import type { Resource } from '../resource.ts';

export function markKeep(resource: Resource): void {
  resource.set(['metadata', 'annotations', RESOURCE_POLICY], 'keep', 'marked keep, so that Helm never deletes it');
}

/** Whether it is a StatefulSet whose claims are deleted with it. */
export function ownsItsClaims(object: Reader): boolean {
  return (
    object.groupKind === STATEFUL_SET &&
    object.string(WHEN_DELETED) === 'Delete' &&
    object.has(['spec', 'volumeClaimTemplates', 0])
  );
}

export function retainClaims(set: Resource): void {
  set.set(WHEN_DELETED, 'Retain', 'made its claims outlive it');
  set.set(['metadata', 'annotations', RETAINS_CLAIMS], 'true', 'noted that, so that later upgrades do the same');
}

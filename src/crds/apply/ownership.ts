// Whether a live CRD is another release's.
import { commandLine } from '../../findings/words.ts';
import { RELEASE_NAME, RELEASE_NAMESPACE, RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import { OUR_MANAGER } from '../../kubernetes/live-object.ts';
import { ownersOf, type CrdObject, type Owner } from './crd-object.ts';

/** As much of the release as is known. */
export interface Release {
  readonly name: string | undefined;
  readonly namespace: string | undefined;
}

/** `shop in prod`, if a release other than ours holds the CRD. */
export function otherReleaseOf(live: CrdObject, ours: Release): string | undefined {
  const { annotations, managedFields } = live.metadata;
  const [name, namespace] = [annotations[RELEASE_NAME], annotations[RELEASE_NAMESPACE]];
  // A release that has moved to --crds apply leaves its name behind on CRDs that it no longer holds. One that has taken
  // a CRD over from us looks just the same, but for who wrote last.
  const appliedAt = lastWrite(managedFields.filter(({ manager }) => manager === OUR_MANAGER));
  const claimedAt = lastWrite(ownersOf(live, ['metadata', 'annotations', RELEASE_NAME]));
  if (annotations[RESOURCE_POLICY] === 'keep' && appliedAt > claimedAt) return undefined;
  const differs = (own: string | undefined, theirs: string | undefined): boolean =>
    Boolean(own && theirs && own !== theirs);
  const wasTakenFromUs = ours.name === undefined && appliedAt !== '' && claimedAt > appliedAt;
  const isTheirs = differs(ours.name, name) || differs(ours.namespace, namespace) || wasTakenFromUs;
  return isTheirs ? `${name} in ${namespace}` : undefined;
}

/** The server's times sort as text. */
function lastWrite(owners: readonly Owner[]): string {
  return owners.reduce((latest, { time }) => (time > latest ? time : latest), '');
}

/** The command that makes a CRD no release's. */
export function disownCommand(name: string): string {
  return commandLine(['kubectl', 'annotate', `crd/${name}`, `${RELEASE_NAME}-`, `${RELEASE_NAMESPACE}-`]);
}

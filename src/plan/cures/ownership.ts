// An object that exists already and is new to the manifest. Helm takes it only if it bears the release's marks.
import { merge, omit, pick } from 'lodash-es';
import { HOOK, RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { HELM_MANAGER, OUR_MANAGER } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import { belongsTo, namesRelease, ownerOf, marksOf } from '../../kubernetes/ownership.ts';
import type { Placed } from '../../manifest/placed.ts';
import { asStored, covers, patchSchemaOf } from '../client-patch.ts';
import type { Facts, Observed } from '../facts.ts';
import type { Cure, Verdict } from '../steps.ts';

/** A release does not store its subcharts' crds/, so a CRD that Helm wrote for no release counts too. */
export function wasMadeAside(
  { id, object, live }: Placed,
  { madeAside, revision, release }: Pick<Facts, 'madeAside' | 'revision' | 'release'>,
): boolean {
  if (!live || !revision || belongsTo(live, release) || (ownerOf(live) && !namesRelease(live, release))) return false;
  const isByHelm = live.metadata.managedFields?.some(
    ({ manager }) => manager === HELM_MANAGER || manager === OUR_MANAGER,
  );
  return madeAside.has(objectKey(id)) || (isCrd(object) && isByHelm === true);
}

export const ownership: Cure = (facts) =>
  facts.objects.flatMap((observed): Verdict[] => {
    const { verb, release, revision, consent, method } = facts;
    const { id, live, stored, wanted } = observed;
    if (!live || (stored && verb !== 'install')) return [];
    const owner = namesRelease(live, release) ? undefined : ownerOf(live);
    if (verb === 'rollback' && revision) {
      if (owner)
        return [
          {
            do: 'refuse',
            id,
            problem: `it now belongs to the release ${owner}`,
            remedy: 'Roll back to a revision that lacks it.',
          },
        ];
      // Helm 3 stops at a live object that the manifest it starts from lacks.
      return [
        {
          do: 'amend',
          id,
          revision,
          put: [{ id, body: wanted }],
          why: 'it has stayed in the cluster, and returns to the release',
        },
      ];
    }
    if (belongsTo(live, release) || consent.takesOwnership) return warnIfUntouched(observed);
    if (!wasMadeAside(observed, facts)) {
      const problem = owner
        ? `it exists, and belongs to the release ${owner}`
        : 'it exists, and is not part of this release';
      const remedy = `To leave it as it is, add --drop ${id.kind}/${id.name}.`;
      return [{ do: 'refuse', id, problem, remedy, flags: ['--take-ownership'] }];
    }
    const ofHook = Object.keys(live.metadata.annotations ?? {}).filter((key) => key.startsWith(HOOK));
    const unhooked = { metadata: { annotations: Object.fromEntries(ofHook.map((key) => [key, null])) } };
    // Once it bears the marks, a repeat after an interruption cannot tell that it was adopted. So `keep` goes with them.
    const policy = pick(wanted, `metadata.annotations["${RESOURCE_POLICY}"]`);
    // Client-side, Helm sends no change to a custom resource that it adopts.
    const body = merge(marksOf(release), unhooked, method.isServerSide || patchSchemaOf(id) ? policy : wanted);
    return [
      { do: 'patch', id, type: 'merge', body, why: 'adopted, since this release made it as a hook or from crds/' },
    ];
  });

/** Client-side, Helm compares a custom resource that it adopts with its own manifest, and so finds nothing to send. */
function warnIfUntouched({ id, wanted, live, trial }: Observed): Verdict[] {
  if (trial.kind !== 'same' || covers(live, omit(asStored(wanted), 'metadata'))) return [];
  const message = 'Helm adopts it as it is, though it differs from the manifest';
  return [{ do: 'warn', id, message, remedy: 'Apply the manifest to it yourself, or delete it first.' }];
}

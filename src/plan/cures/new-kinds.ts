// Helm looks up every kind before it creates anything, so a CRD among the templates must be there ahead of its objects.
import { definedKind, isCrd } from '../../kubernetes/crd.ts';
import { belongsTo } from '../../kubernetes/ownership.ts';
import { bodyOf } from '../../manifest/placed.ts';
import type { Cure, Verdict } from '../steps.ts';

export const newKinds: Cure = ({ objects, folderObjects, served, release, consent }) => {
  const unserved = objects.filter(({ id }) => !served.has(`${id.apiVersion}/${id.kind}`));
  const crds = objects.filter(
    ({ object }) => isCrd(object) && unserved.some((each) => each.object.groupKind === definedKind(object)),
  );
  const undefinedKinds = unserved.filter(
    ({ object }) => !crds.some((crd) => definedKind(crd.object) === object.groupKind),
  );
  return [
    ...folderObjects.flatMap(({ id, object, live }): Verdict[] =>
      live ? [] : [{ do: 'create', id, body: bodyOf(object, id), why: 'created from crds/' }],
    ),
    ...crds.map(({ id, wanted, live }): Verdict => {
      const done = !live ? 'created' : belongsTo(live, release) || consent.takesOwnership ? 'updated' : 'adopted';
      return { do: 'create', id, body: wanted, why: `${done} ahead of the release, which has objects of its kind` };
    }),
    ...undefinedKinds.map(({ id }): Verdict => ({
      do: 'refuse',
      id,
      problem: `the cluster does not serve ${id.apiVersion} ${id.kind}, and the chart has no CRD for it`,
      remedy: `Install the CRD first, or leave the objects out with --drop '${id.kind}/*'.`,
    })),
  ];
};

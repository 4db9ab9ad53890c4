// A CRD that came from crds/ or a hook was safe from an uninstall, and must stay so when it joins the release.
import type { LiveObjects } from '../../cluster/live-objects.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { Resource } from '../../fixes/resource.ts';
import { markKeep } from '../../fixes/shared/keep.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { ReleaseId } from '../../kubernetes/ownership.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { wasMadeAside } from '../../plan/cures/ownership.ts';
import { folderObjectsOf, type From } from './transition.ts';

export async function keepAdoptedCrds(
  objects: readonly KubeObject[],
  { revision, objects: before }: From,
  release: ReleaseId,
  reader: LiveObjects,
  recorder: Recorder,
): Promise<void> {
  const stored = new Set(before.filter(isCrd).map(({ id }) => id.name));
  const joining = await reader.placed(objects.filter((each) => isCrd(each) && !stored.has(each.id.name)));
  if (!joining.some(({ live }) => live)) return;
  const madeAside = new Set(
    [...revision.hooks, ...folderObjectsOf(revision)].map((each) => objectKey(reader.place(each))),
  );
  for (const each of joining)
    if (wasMadeAside(each, { madeAside, release, revision: revision.revision }))
      markKeep(new Resource(each.object, recorder));
}

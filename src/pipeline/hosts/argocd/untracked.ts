// A live Secret that the Application does not track is not read, so a sync would write new passwords over it.
import type { LiveObjects } from '../../../cluster/live-objects.ts';
import type { ObjectId } from '../../../findings/finding.ts';
import { isNamedBy } from '../../../findings/globs.ts';
import { Refused, type Refusal } from '../../../findings/refusal.ts';
import { commandLine } from '../../../findings/words.ts';
import { isTrackedBy, TRACKING_ID, trackingId, type Application } from '../../../kubernetes/tracking.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { drawnPlaces } from '../../../secrets/drawn.ts';
import { isInSecret, isSecretObject } from '../../../secrets/places.ts';
import type { Run } from '../../run.ts';

/** It looks only in the destination, which Argo CD has checked. Of other namespaces an author must not learn what exists. */
export async function refuseUntrackedSecrets(
  objects: readonly KubeObject[],
  other: () => Promise<readonly KubeObject[]>,
  application: Application,
  reader: LiveObjects,
  { settings }: Run,
): Promise<void> {
  const secrets = objects.filter(
    (each) =>
      isSecretObject(each) &&
      reader.place(each).namespace === application.namespace &&
      !isNamedBy(settings.recreate, each.id),
  );
  const untracked = (await reader.placed(secrets)).filter(({ live }) => live && !isTrackedBy(application, live));
  if (untracked.length === 0) return;
  const drawn = new Set(
    drawnPlaces(objects, [await other()])
      .filter(isInSecret)
      .map(({ object }) => object),
  );
  const refusals = untracked.filter(({ object }) => drawn.has(object)).map(({ id }) => refusalOf(id, application));
  if (refusals.length > 0) throw new Refused(refusals);
}

function refusalOf(id: ObjectId, application: Application): Refusal {
  const mark = `${TRACKING_ID}=${trackingId(application, id)}`;
  const command = ['kubectl', 'annotate', `--namespace=${id.namespace}`, '--overwrite', `secret/${id.name}`, mark];
  return {
    do: 'refuse',
    id,
    problem: 'it exists, but this Application does not track it, so a sync would replace its values with drawn ones',
    remedy: `To keep its values, hand it to the Application:\n  ${commandLine(command)}`,
    flags: ['--recreate', `Secret/${id.name}`],
  };
}

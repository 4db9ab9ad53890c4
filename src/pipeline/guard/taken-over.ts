// Asks who owns the objects that leave the release.
import type { Departure } from '../../guard/departures.ts';
import { otherOwnerOf, type TakenOver } from '../../guard/taken-over.ts';
import { helmOf } from '../../helm/caller.ts';
import { isLiveKept } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Run } from '../run.ts';
import { look } from './look.ts';

/** Those that Helm would delete. Each is asked for alone, and one that cannot be read is left to Helm. */
export async function takenOverAmong(departures: readonly Departure[], run: Run): Promise<TakenOver[]> {
  const [name, namespace] = [helmOf(run.caller)?.release ?? run.settings.release, run.namespace.name];
  if (name === undefined || namespace === undefined) return [];
  const ask = async ({ id }: Departure): Promise<TakenOver[]> => {
    const seen = await look({ objects: [id], claimsIn: [] }, run);
    const live = 'reason' in seen ? undefined : seen.objects.get(objectKey(id));
    const owner = otherOwnerOf(live, { name, namespace });
    return owner && !isLiveKept(live) ? [{ id, owner }] : [];
  };
  return (await Promise.all(departures.map(ask))).flat();
}

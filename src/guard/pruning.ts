// Where Helm only renders, another tool applies the output, and may prune what has left it. Only --no-guard ends the
// warning or the refusal: beside the option that leaves an object out, --protect marks nothing that is live.
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { describe, someOf } from '../findings/words.ts';
import { ownsItsClaims } from '../fixes/shared/keep.ts';
import { hasSyncOption } from '../fixes/shared/sync-options.ts';
import { isCrd } from '../kubernetes/crd.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { isTrackedBy, type Application } from '../kubernetes/tracking.ts';
import { takesData, type Departure } from './departures.ts';
import { holdsData } from './holds-data.ts';
import type { Sight } from './sight.ts';

/** `helm template` deletes nothing itself. */
export function warnOfPruning(departures: readonly Departure[], recorder: Recorder): void {
  const left = departures.filter(losesData);
  if (left.length === 0) return;
  const message = `a tool that prunes would delete what has left the output: ${namesOf(left)}`;
  recorder.warn(message, remedyWith('mark the live objects so that your tool keeps them'));
}

/** Argo CD prunes what bears its tracking mark. It marks a CRD only in taking a namespace off it. */
export function prunableByArgoCd(departures: readonly Departure[]): Departure[] {
  return departures.filter((each) => losesData(each) && (!isCrd(each.manifest) || each.manifest.original.namespace));
}

/** Without `sight`, any of them may be live. */
export function refusePruningByArgoCd(prunable: readonly Departure[], application: Application, sight?: Sight): void {
  // An installation may track by a label of any name.
  const mayBeTracked = (live: LiveObject): boolean =>
    isTrackedBy(application, live) || Object.values(live.metadata.labels ?? {}).includes(application.name);
  const isExposed = (live: LiveObject | undefined): boolean =>
    live !== undefined &&
    mayBeTracked(live) &&
    !hasSyncOption({ annotation: (key) => live.metadata.annotations?.[key] }, 'Prune=false');
  const left = prunable.filter(({ id }) => !sight || isExposed(sight.objects.get(objectKey(id))));
  if (left.length === 0) return;
  const protect = 'sync once with --protect while they are still in the output';
  const step = left.every(({ manifest }) => holdsData(manifest))
    ? protect
    : `${protect}, and give each custom resource the sync option Prune=false`;
  throw new Failure(
    `refused: a sync that prunes would delete what has left the output: ${namesOf(left)}`,
    sight ? `To keep these, first ${step}. For a deletion that is meant, add --no-guard.` : remedyWith(step),
  );
}

function losesData(departure: Departure): boolean {
  return takesData(departure) || ownsItsClaims(departure.manifest);
}

function namesOf(departures: readonly Departure[]): string {
  return someOf(departures.map(({ id }) => describe(id)));
}

function remedyWith(step: string): string {
  return `If an earlier sync made these, first ${step}. Then, or if none did, add --no-guard.`;
}

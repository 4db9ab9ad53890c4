// Where Helm only renders, another tool applies the output, and may prune what has left it. Only --no-guard ends the
// warning or the refusal: beside the option that leaves an object out, --protect marks nothing that is live.
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { describe, someOf } from '../findings/words.ts';
import { ownsItsClaims } from '../fixes/shared/keep.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { takesData, type Departure } from './departures.ts';
import { holdsData } from './holds-data.ts';

/** `helm template` deletes nothing itself. */
export function warnOfPruning(departures: readonly Departure[], recorder: Recorder): void {
  const left = departures.filter(losesData);
  if (left.length === 0) return;
  const message = `a tool that prunes would delete what has left the output: ${namesOf(left)}`;
  recorder.warn(message, remedyWith('mark the live objects so that your tool keeps them'));
}

/** Argo CD prunes what bears its tracking mark. It marks a CRD only in taking a namespace off it. */
export function refusePruningByArgoCd(departures: readonly Departure[]): void {
  const left = departures.filter(
    (each) => losesData(each) && (!isCrd(each.manifest) || each.manifest.original.namespace),
  );
  if (left.length === 0) return;
  const protect = 'sync once with --protect while they are still in the output';
  const step = left.every(({ manifest }) => holdsData(manifest))
    ? protect
    : `${protect}, and give each custom resource the sync option Prune=false`;
  throw new Failure(
    `refused: a sync that prunes would delete what has left the output: ${namesOf(left)}`,
    remedyWith(step),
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

// Where Helm only renders, another tool applies the output, and the guard cannot stop it.
import type { Recorder } from '../findings/recorder.ts';
import { describe, someOf } from '../findings/words.ts';
import type { Caller } from '../helm/caller.ts';
import { CRD } from '../kubernetes/crd.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { DATA_KINDS } from '../kubernetes/kinds.ts';
import type { Departure } from './at-risk.ts';

/**
 * Only --no-guard ends this warning. Beside the option that leaves an object out, --protect marks nothing that is live,
 * so it is no sign that the object is safe.
 */
export function warnOfPruning(departures: readonly Departure[], recorder: Recorder, caller?: Caller): void {
  const forArgoCd = caller?.kind === 'argocd';
  const left = departures.filter((departure) => departure.holdsData && (!forArgoCd || isTrackedByArgoCd(departure)));
  if (left.length === 0) return;
  const message = `a tool that prunes would delete what has left the output: ${someOf(left.map(({ id }) => describe(id)))}`;
  const step = forArgoCd ? stepUnderArgoCd(left) : 'mark the live objects so that your tool keeps them';
  recorder.warn(message, `If an earlier sync made these, first ${step}. Then, or if none did, add --no-guard.`);
}

/** Argo CD prunes what bears its tracking mark. It marks a CRD only in taking a namespace off it. */
function isTrackedByArgoCd({ id, inInput }: Departure): boolean {
  return groupKindOf(id) !== CRD || Boolean(inInput?.original.namespace);
}

function stepUnderArgoCd(left: readonly Departure[]): string {
  const protect = 'sync once with --protect while they are still in the output';
  return left.every(({ id }) => DATA_KINDS.has(groupKindOf(id)))
    ? protect
    : `${protect}, and give each custom resource the sync option Prune=false`;
}

// Where Helm only renders, another tool applies the output, and the guard cannot stop it.
import type { Recorder } from '../findings/recorder.ts';
import { describe, someOf } from '../findings/words.ts';
import type { Departure } from './at-risk.ts';

export function warnOfPruning(departures: readonly Departure[], recorder: Recorder): void {
  const left = departures.filter((departure) => departure.holdsData);
  if (left.length === 0) return;
  const message = `a tool that prunes would delete what has left the output: ${someOf(left.map(({ id }) => describe(id)))}`;
  recorder.warn(message, 'If an earlier sync made these, sync once with --protect before you leave them out.');
}

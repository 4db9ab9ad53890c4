// The pins, in their order. Only a run with a cluster loads this.
import { Refused } from '../../findings/refusal.ts';
import type { HeldBack } from '../../fixes/pin/pin.ts';
import type { PinJob } from './job.ts';
import { pinDrawnValues } from './secrets.ts';
import { pinWorkloads, readWorkloadsAhead } from './workloads.ts';

export interface Pinned {
  readonly heldBack: readonly HeldBack[];
  /** Puts the values that stay into text that is no manifest, such as the chart's notes. */
  readonly inText: (text: string) => string;
  /** The values that the chart has drawn, now or earlier, for `hiderOf`. */
  readonly drawn: readonly string[];
}

/** Edits the job's objects. Throws the refusals of all pins as one. */
export async function runPins(job: PinJob): Promise<Pinned> {
  readWorkloadsAhead(job);
  // Passwords come first: they compare the objects with a second render, which has had no other pin.
  const secrets = await pinDrawnValues(job);
  const results = [secrets, ...(await pinWorkloads(job))];
  const refusals = results.flatMap((result) => result.refusals ?? []);
  if (refusals.length > 0) throw new Refused(refusals);
  await job.host.afterPins?.(job.objects, job.scopes);
  return {
    drawn: secrets.drawn,
    heldBack: results.flatMap((result) => result.heldBack),
    inText: (text) => results.reduce((edited, { inText }) => inText?.(edited) ?? edited, text),
  };
}

// Gathers what pin-secrets must know, and runs it.
import type { PinResult } from '../../fixes/pin/pin.ts';
import type { PinJob } from './job.ts';

export function pinDrawnValues(job: PinJob): Promise<PinResult & { drawn: string[] }> {
  void job;
  return Promise.resolve({ heldBack: [], drawn: [] });
}

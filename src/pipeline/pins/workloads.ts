// Gathers what the pins of workloads must know, and runs them.
import type { PinResult } from '../../fixes/pin/pin.ts';
import type { PinJob } from './job.ts';

export function pinWorkloads(job: PinJob): Promise<PinResult[]> {
  void job;
  return Promise.resolve([]);
}

// Whether a process that an earlier command noted is still there.
import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { attempt, isError } from 'lodash-es';

/** The same for two processes that mean the same by a process id. */
export function processSpace(): string {
  const container = attempt(() => readlinkSync('/proc/self/ns/pid'));
  return createHash('sha256')
    .update(`${hostname()} ${isError(container) ? '' : container}`)
    .digest('hex')
    .slice(0, 12);
}

/** A container may have nobody to clear away a process that has ended. */
export function isRunning(pid: number): boolean {
  const signalled = attempt(() => process.kill(pid, 0));
  if (isError(signalled)) return (signalled as NodeJS.ErrnoException).code === 'EPERM';
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  return isError(stat) || !/\) Z [^)]*$/.test(stat);
}

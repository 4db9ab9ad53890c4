// A revision that is still pending blocks every upgrade, whether its Helm is running or was killed long ago.
import type { Refusal } from '../findings/refusal.ts';
import { count } from '../findings/words.ts';
import type { Step } from './steps.ts';

export interface LastRevision {
  readonly revision: number;
  readonly status: string;
  readonly ageSeconds: number;
  /** A run of ours on this machine was making it, and has died with its work unfinished. */
  readonly isAbandoned: boolean;
}

const HOUR = 3600;
/** Helm's description of a rollback, until Helm itself gives it up. */
const ROLLBACK = /^Rollback to (\d+)/;

export function isPending({ status }: { readonly status: string }): boolean {
  return status.startsWith('pending-');
}

/** `wayOut` is the command that clears it. A rollback is that command, and gives none. */
export function clearPending(last: LastRevision, timeoutSeconds: number, wayOut?: string): (Step | Refusal)[] {
  const { revision, status, ageSeconds, isAbandoned } = last;
  if (!isPending(last) && !isAbandoned) return [];
  const state = `has been ${status} for ${ageOf(ageSeconds)}`;
  if (isAbandoned || wayOut === undefined || ageSeconds > Math.max(HOUR, timeoutSeconds))
    return [
      {
        do: 'mark-failed',
        revision,
        why: `revision ${revision} is marked failed, since ${isAbandoned ? 'the command that was making it has died' : `it ${state}`}`,
      },
    ];
  const remedy = `Wait for it. If nothing is running any more, clear it with: ${wayOut}`;
  return [{ do: 'refuse', problem: `revision ${revision} ${state}, so another run may be under way`, remedy }];
}

/** It keeps where a rollback was going, for the command that takes it up. */
export function failedDescription(old: string, reason: string): string {
  const rollback = ROLLBACK.exec(old);
  return rollback ? `${rollback[0]}. ${reason}` : reason;
}

/**
 * The revision that an interrupted bare rollback was leaving. `recent` ends with the last revision, and each of them but the
 * first is unfinished. Helm would take the same command for a wish to go back to that revision.
 */
export function leftByRollback<T extends { readonly revision: number; readonly description: string }>(
  recent: readonly T[],
): T | undefined {
  const targets = recent.map(({ description }) => Number(ROLLBACK.exec(description)?.[1]));
  const target = targets.at(-1);
  const left = recent[targets.findLastIndex((each, index) => index === 0 || each !== target)];
  return left !== recent.at(-1) && left?.revision === Number(target) + 1 ? left : undefined;
}

function ageOf(seconds: number): string {
  const [size, unit] = seconds < 120 ? [1, 'second'] : seconds < 2 * HOUR ? [60, 'minute'] : [HOUR, 'hour'];
  return count(Math.max(Math.floor(seconds / size), 0), unit);
}

import type { Finding } from './finding.ts';
import { isNamedBy, matchesGlob, type ObjectGlob } from './globs.ts';

/** One --accept. Every part is a glob. */
export interface Acceptance {
  readonly fix: string;
  /** Without it, every warning of the fix is meant. */
  readonly object?: ObjectGlob;
}

export function acceptanceCovers({ fix, object }: Acceptance, { level, fix: step, subject }: Finding): boolean {
  if (level !== 'warning' || !matchesGlob(step, fix)) return false;
  return !object || (subject !== undefined && isNamedBy([object], subject.id));
}

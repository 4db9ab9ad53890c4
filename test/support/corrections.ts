// Where this code may differ from release 0.1.0. docs/upgrading.md tells users of each.
import type { Difference } from './kubectl-reading.ts';

export type Departure =
  | { is: 'status'; old: number; now: number }
  | { is: 'finding gone' | 'finding added'; finding: any; others: any[] }
  | { is: 'order of findings' }
  | ({ is: 'value'; name: string; object: any } & Difference)
  | { is: 'spelling'; name: string; object: any; old: string; now: string }
  | { is: 'diff'; old: string; now: string }
  | { is: 'file'; name: string; old: string | undefined; now: string | undefined };

interface Run {
  args: string[];
  input: string;
  /** The findings of each side. */
  old: any[];
  now: any[];
}

export const CORRECTIONS: { reason: string; covers: (departure: Departure, run: Run) => boolean }[] = [];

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

const isChart = (departure: Departure) => 'name' in departure && departure.name.startsWith('chart/');
const isTooLarge = ({ old }: Run) => old.some(({ message }) => message.includes('will not fit'));
const changedLines = (diff: string) => diff.match(/^[-+].*/gm)?.join('\n');
const withoutComments = (text: string) => text.replace(/^ *#.*\n/gm, '');

export const CORRECTIONS: { reason: string; covers: (departure: Departure, run: Run) => boolean }[] = [
  {
    reason: 'a converted field keeps its comments and spelling',
    covers: (departure, { args }) =>
      departure.is === 'spelling' &&
      args.includes('--upgrade-apis') &&
      departure.object.kind === 'CustomResourceDefinition',
  },
  {
    reason: 'comments outlast the last annotation that is stripped',
    covers: (departure) =>
      departure.is === 'spelling' &&
      departure.now.length > departure.old.length &&
      withoutComments(departure.now) === withoutComments(departure.old),
  },
  {
    reason: 'a CRD chart takes its version from a chart label',
    covers: (departure, { input }) =>
      departure.is === 'value' &&
      departure.name === 'chart/Chart.yaml' &&
      String(departure.before).replace('0.1.0', '') === String(departure.after).replace(/^[^+]*/, '') &&
      /^ +chart: /m.test(input),
  },
  {
    reason: 'a CRD chart that would not fit leaves out descriptions',
    covers: (departure, run) =>
      isTooLarge(run) &&
      isChart(departure) &&
      departure.is === 'value' &&
      (departure.name === 'chart/Chart.yaml' || (departure.path.at(-1) === 'description' && !departure.after)),
  },
  {
    reason: 'check warns of empty input',
    covers: (departure, { args }) =>
      args[0] === 'check' && departure.is === 'finding added' && /holds no object/.test(departure.finding.message),
  },
  {
    reason: 'the diff hides more of what may be a Secret',
    // A document with something hidden is written anew, also where that is outside the lines that are shown.
    covers: (departure, { input }) =>
      departure.is === 'diff' &&
      (/\(hidden\)|may hold a Secret/.test(departure.now) ||
        (input.includes('kind: Secret') && changedLines(departure.now) === changedLines(departure.old))),
  },
];

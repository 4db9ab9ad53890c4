// The survey's results: a file with a line of JSON for each chart and way.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { countBy, groupBy, mapValues, round, sumBy } from 'lodash-es';

const OUTCOMES = [
  'upgraded',
  'got a new password',
  'failed half applied',
  'failed before any write',
  'refused with nothing changed',
  'not installed',
] as const;

export interface Result {
  name: string;
  way: string;
  outcome: (typeof OUTCOMES)[number];
  /** Keys of Secrets whose drawn value is in no Secret any more: those that have another, and those that have none. */
  redrawn?: string[];
  dropped?: string[];
  /** Of the command and the programs that it ran, without the cluster's. */
  cpuSeconds: number;
  /** The command's stderr and stdout. */
  messages: string;
  output: string;
}

const lineOf = (result: Result): string => `${JSON.stringify(result)}\n`;

export class Results {
  private all: Result[];

  constructor(private readonly file: string) {
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
    this.all = lines.map((line) => JSON.parse(line) as Result);
  }

  has(name: string, way: string): boolean {
    return this.all.some((each) => each.name === name && each.way === way);
  }

  add(result: Result): void {
    appendFileSync(this.file, lineOf(result));
    this.all.push(result);
  }

  forget(names: readonly string[], ways: readonly string[]): void {
    this.all = this.all.filter(({ name, way }) => !names.includes(name) || !ways.includes(way));
    writeFileSync(this.file, this.all.map(lineOf).join(''));
  }

  /** Prints each chart that some way did not simply upgrade, and then the counts. */
  print(): void {
    const troubled = Object.entries(groupBy(this.all, 'name'))
      .filter(([, results]) => results.some(({ outcome }) => outcome !== 'upgraded'))
      .map(([name, results]) => [name, Object.fromEntries(results.map(({ way, outcome }) => [way, outcome]))] as const);
    if (troubled.length > 0) console.table(Object.fromEntries(troubled));

    const byWay = groupBy(this.all, 'way');
    const counts = mapValues(byWay, (results) => countBy(results, 'outcome'));
    console.table({
      ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, mapValues(counts, (count) => count[outcome] ?? 0)])),
      'CPU seconds': mapValues(byWay, (results) => round(sumBy(results, 'cpuSeconds'), 1)),
    });
  }
}

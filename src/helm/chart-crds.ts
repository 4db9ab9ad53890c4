import { resolve } from 'node:path';
import { Failure } from '../findings/failure.ts';
import { kindOfPath } from '../system/files.ts';
import { runProgram } from '../system/programs.ts';
import type { CallingHelm } from './calling-helm.ts';
import { FETCH_FLAGS, HOME_FLAGS } from './command-line.ts';

const FETCH_SECONDS = 300;

/** The files in the crds/ folders of a chart and its subcharts, as one stream. */
export async function chartCrds(chart: string, helm: CallingHelm | undefined): Promise<string> {
  const isReleased = helm?.commandLine.operands.at(-1) === chart;
  const flags = helm?.commandLine.repeat(isReleased ? [...HOME_FLAGS, ...FETCH_FLAGS] : HOME_FLAGS) ?? [];
  const args = ['show', 'crds', ...flags, '--', kindOfPath(chart) ? resolve(chart) : chart];
  const { stdout, problem } = await (helm?.run(args, FETCH_SECONDS) ??
    runProgram('helm', args, { timeoutSeconds: FETCH_SECONDS }));
  if (problem) {
    const remedy = '--crds-from takes a YAML file, a folder of them, or a chart that "helm show crds" accepts.';
    throw new Failure(`helm show crds ${chart} ${problem}`, remedy);
  }
  // Helm 4 reports the pull from a registry on stdout.
  return separateFiles(stdout.toString().replace(/^(?:(?:Pulled|Digest): .*\n)+/, ''));
}

/**
 * Helm 3 prints the files with nothing between them. Read as one map, all but the last would be lost, so a document
 * starts wherever a top-level key comes again in an object that is complete, and at each JSON file.
 */
export function separateFiles(text: string): string {
  let keys = new Set<string>();
  return text.replace(/^\ufeff?(?:---|\{|(apiVersion|kind|metadata|spec):)/gm, (line, key: string | undefined) => {
    const start = line.replace('\ufeff', '');
    const isNew = start === '{' ? keys.size > 0 : key !== undefined && (keys.size === 4 || keys.has('{'));
    if (isNew || start === '---') keys = new Set();
    if (start !== '---') keys.add(key ?? start);
    return isNew ? `---\n${start}` : start;
  });
}

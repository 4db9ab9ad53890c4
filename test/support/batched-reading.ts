// kubectl takes longer to start than to read a capture. So tests that run side by side have one kubectl read for them all.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { tool } from '../../scripts/support/tools.ts';
import { exec } from './exec.ts';
import { folderWith } from './files.ts';
import { jsonObjects, kubectlReads, READ_LOCALLY } from './kubectl-reading.ts';

const GATHERING_MS = 250;
const END = 'EndOfStream';

let gathering: { texts: string[]; readings: Promise<any[][] | undefined> } | undefined;

/** Each stream is a file of its own, followed by one with a mark. Gives undefined where kubectl refuses any. */
async function readAll(texts: string[]) {
  const mark = JSON.stringify({ apiVersion: 'v1', kind: END, metadata: { name: 'end' } });
  const files = Object.fromEntries(
    texts.flatMap((text, index) => [
      [`in-${index}`, text],
      [`end-${index}`, mark],
    ]),
  );
  const cwd = folderWith(files);
  const args = [...READ_LOCALLY, ...Object.keys(files).flatMap((name) => ['-f', name])];
  const { status, stdout } = await exec(tool('kubectl'), args, { cwd });
  rmSync(cwd, { recursive: true });
  if (status !== 0) return undefined;
  const readings: any[][] = [[]];
  for (const object of jsonObjects(stdout)) {
    if (object.kind === END) readings.push([]);
    else readings.at(-1)!.push(object);
  }
  return readings;
}

/** As `kubectlReads`, but a stream may be empty. */
export async function batchReads(text: string): Promise<any[]> {
  if (!gathering) {
    const texts: string[] = [];
    gathering = { texts, readings: sleep(GATHERING_MS).then(() => ((gathering = undefined), readAll(texts))) };
  }
  const { texts, readings } = gathering;
  const index = texts.includes(text) ? texts.indexOf(text) : texts.push(text) - 1;
  // A refusal must fail only the test whose stream it is about.
  return (await readings)?.[index] ?? (/kind/.test(text) ? kubectlReads(text) : []);
}

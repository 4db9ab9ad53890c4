// Finds out what a Helm 4 does to text, by having it render a small chart through a post-renderer that changes nothing.
// A list of versions would not do: taking back a fault that a later Helm has mended would corrupt values.
import { isEqual } from 'lodash-es';
import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import type { HelmCommand } from '../helm/helm.ts';
import { setUpRelay } from '../helm/relay.ts';
import type { TextHabits } from '../manifest/round-trip/undo.ts';
import { objectsIn, readStream } from '../manifest/stream.ts';
import { runProgram } from '../system/programs.ts';
import { Scratch } from '../system/scratch.ts';
import type { Value } from '../yaml/value.ts';

const ANSWER_SECONDS = 30;

const sample = (name: string, data: string): [string, string] => [
  `templates/${name}.yaml`,
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${data}`,
];

/** Helm prints them in the order of their names, and trims what it prints last. */
const CHART = new Map([
  ['Chart.yaml', 'apiVersion: v2\nname: sample\nversion: 1.0.0\n'],
  sample('comment', '  a: |+\n    a\n\n# comment\n'),
  sample('end', '  a: |+\n    a\n\n\n'),
  sample('folded', '  a: >\n    a\n      b\n  b: >2\n      a\n    b\n\n    c\n'),
]);

export async function askTextHabits({ program, env, cwd }: Omit<HelmCommand, 'commandLine'>): Promise<TextHabits> {
  const scratch = new Scratch();
  try {
    const relay = setUpRelay(scratch, 4, true);
    const args = ['template', ...relay.flags, 'sample', scratch.writeFolder('chart', CHART)];
    // Helm would open an SQL store at once, and it opens this one only to use it.
    const options = { env: { ...env, ...relay.env, HELM_DRIVER: 'secret' }, cwd, timeoutSeconds: ANSWER_SECONDS };
    const { stdout, problem } = await runProgram(program, args, options);
    if (problem) throw new Failure(`helm template of a sample chart ${problem}`, TRY_AGAIN);
    return habitsShownBy(stdout);
  } finally {
    scratch.remove();
  }
}

/** `printed` has been through Helm's rewrite twice. */
export function habitsShownBy(printed: Buffer): TextHabits {
  const objects = objectsIn(readStream(printed, "Helm's output"));
  const judge = (name: string, withHabit: Value, without: Value): boolean | undefined => {
    const data = objects.find(({ id }) => id.name === name)?.get(['data']);
    return isEqual(data, withHabit) || (isEqual(data, without) ? false : undefined);
  };
  return {
    misfolds: judge('folded', { a: 'a\n\n\n  b\n', b: '  a\nb c\n' }, { a: 'a\n  b\n', b: '  a\nb\nc\n' }),
    padsLastComment: judge('comment', { a: 'a\n\n\n\n' }, { a: 'a\n\n' }),
    trimsDocuments: judge('end', { a: 'a\n' }, { a: 'a\n\n\n\n' }),
  };
}

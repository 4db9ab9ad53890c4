// --then: Helm takes only one post-renderer, so we run the user's other one.
import { Failure } from '../findings/failure.ts';
import type { Resource } from '../manifest/resource.ts';
import { readStream, resourcesIn } from '../manifest/stream.ts';
import { runScript } from '../system/programs.ts';

export interface Chained {
  readonly text: string;
  readonly resources: readonly Resource[];
  /** What it printed on stderr. */
  readonly said: string;
}

export function runChained(program: string, args: readonly string[], input: string, inputHasObjects: boolean): Chained {
  const { stdout, stderr, problem } = runScript(program, args, input);
  const remedy = 'The program of --then must read manifests on stdin and print them on stdout.';
  if (problem) throw new Failure(`${program} ${problem}`, remedy);
  const resources = resourcesIn(readStream(stdout, `the output of ${program}`));
  // Helm would take it for an empty release, and delete everything.
  if (resources.length === 0 && inputHasObjects)
    throw new Failure(`${program} printed no object${stderr && `: ${stderr}`}`, remedy);
  return { text: resources.length > 0 ? stdout.toString() : input, resources, said: stderr };
}

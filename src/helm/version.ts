import { Failure } from '../findings/failure.ts';
import { runProgram, type Surroundings } from '../system/programs.ts';

const ANSWER_SECONDS = 30;

/** The Helm that our own commands run. */
export function helmProgram(env: NodeJS.ProcessEnv): string {
  return env.HELM_BIN || 'helm';
}

/** `4.2.0`. */
export async function askVersion(program: string, { env, cwd }: Partial<Surroundings>): Promise<string> {
  const { stdout, problem } = await runProgram(program, ['version', '--short'], {
    env,
    cwd,
    timeoutSeconds: ANSWER_SECONDS,
  });
  const [, minor, patch = '.0'] = /(\d+\.\d+)(\.\d+)?/.exec(stdout.toString()) ?? [];
  if (minor) return minor + patch;
  throw new Failure(
    `${program} version ${problem ?? 'names no version'}`,
    'Check that HELM_BIN, or helm on PATH, is Helm.',
  );
}

export function majorOf(version: string): 3 | 4 {
  return version.startsWith('3.') ? 3 : 4;
}

/** Whether a version is below `3.19.5`, say. */
export function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}

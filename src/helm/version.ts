import { Failure } from '../findings/failure.ts';
import { kindOfPath, realPath } from '../system/files.ts';
import { ownProgram } from '../system/own-program.ts';
import { locateProgram, programsOnPath, runProgram, type Surroundings } from '../system/programs.ts';

const ANSWER_SECONDS = 30;

/** The Helm that our own commands run. Someone may have linked us as `helm`, and then it is the next one on PATH. */
export function helmProgram(env: NodeJS.ProcessEnv): string {
  const [name, surroundings] = [env.HELM_BIN || 'helm', { env, cwd: process.cwd() }];
  const isUs = (path?: string): boolean =>
    path !== undefined && kindOfPath(path) === 'file' && realPath(path) === ownProgram().path;
  if (!isUs(locateProgram(name, surroundings))) return name;
  const other = programsOnPath('helm', surroundings).find((path) => !isUs(path));
  if (other) return other;
  throw new Failure(`${name} is helm-fixup itself, and PATH has no other helm`, 'Set HELM_BIN to the path of Helm.');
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

/** For a command that writes. Its steps rest on how Helm stores and applies a release, which a new major may change. */
export async function askKnownVersion(program: string, surroundings: Surroundings): Promise<string> {
  const version = await askVersion(program, surroundings);
  if (/^[34]\./.test(version)) return version;
  throw new Failure(
    `refused: ${program} is Helm ${version}, and this helm-fixup knows only Helm 3 and 4`,
    'Update helm-fixup, or set HELM_BIN to one of those.',
  );
}

export function majorOf(version: string): 3 | 4 {
  return version.startsWith('3.') ? 3 : 4;
}

/** Whether a version is below `3.19.5`, say. */
export function isBefore(version: string, other: string): boolean {
  return version.localeCompare(other, 'en', { numeric: true }) < 0;
}

import { join } from 'node:path';
import { ROOT } from './paths.ts';
import { runInPrivateNetwork } from './private-network.ts';
import { installTestTools } from './tools.ts';

/** Runs one of vitest's projects in a private network, and gives its exit status. */
export function runPrivately(project: string, args: readonly string[], env?: NodeJS.ProcessEnv): number {
  installTestTools();
  const vitest = join(ROOT, 'node_modules/vitest/vitest.mjs');
  return runInPrivateNetwork([process.execPath, vitest, 'run', '--root', ROOT, '--project', project, ...args], env);
}

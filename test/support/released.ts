// Release 0.1.0, built from its commit and run in this process.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { CACHE, ROOT } from '../../scripts/support/paths.ts';
import type { main } from '../../src/cli/main.ts';

const COMMIT = '439efa8';

/** It needs the repository's history, so a shallow clone fails here. */
export function buildReleased(): typeof main {
  mkdirSync(CACHE, { recursive: true });
  // Below the root, so that its imports find today's node_modules.
  const folder = mkdtempSync(join(CACHE, 'released-'));
  try {
    const archive = execFileSync('git', ['archive', COMMIT, 'src', 'package.json'], { cwd: ROOT, maxBuffer: 2 ** 26 });
    execFileSync('tar', ['-x', '-C', folder], { input: archive });
    const outfile = join(folder, 'main.cjs');
    buildSync({
      entryPoints: [join(folder, 'src/main.ts')],
      outfile,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      // It is loaded only to reach a cluster, which no compared run does.
      external: ['@kubernetes/client-node'],
      logLevel: 'error',
    });
    return createRequire(import.meta.url)(outfile).main;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

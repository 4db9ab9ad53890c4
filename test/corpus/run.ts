// npm run test:corpus -- PATH... [-- vitest arguments]. docs/development.md says what a PATH may hold.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { BUNDLED_MAIN, ROOT } from '../../scripts/support/paths.ts';
import { runPrivately } from '../../scripts/support/vitest.ts';

const args = process.argv.slice(2);
const cut = args.includes('--') ? args.indexOf('--') : args.length;
const paths = args.slice(0, cut).map((path) => resolve(process.env.INIT_CWD ?? '.', path));
const missing = paths.find((path) => !existsSync(path));
if (paths.length === 0 || missing) {
  console.error(missing ? `There is no ${missing}` : 'usage: npm run test:corpus -- PATH...');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'helm-fixup-corpus-'));
const found = { captures: [] as string[], cases: [] as string[], patchSuites: [] as string[] };

function collect(path: string) {
  if (existsSync(join(path, 'args'))) found.cases.push(path);
  else if (statSync(path).isDirectory()) for (const name of readdirSync(path).sort()) collect(join(path, name));
  else if (/\.ya?ml$/.test(path)) found.captures.push(path);
  else if (path.endsWith('tests.json')) found.patchSuites.push(path);
  else if (/\.(?:tar(?:\.\w+)?|tgz)$/.test(path)) {
    const folder = mkdtempSync(join(scratch, 'archive-'));
    execFileSync('tar', ['-xf', path, '-C', folder]);
    collect(folder);
  }
}

try {
  paths.forEach(collect);
  if (Object.values(found).flat().length === 0) throw new Error(`No capture or case in ${paths.join(', ')}`);
  const env = { ...process.env, CORPUS_INDEX: join(scratch, 'index.json') };
  writeFileSync(env.CORPUS_INDEX, JSON.stringify(found));
  // vitest makes a call of each use of an import, which would double the time of the runs in its own process.
  buildSync({
    entryPoints: [join(ROOT, 'src/cli/main.ts')],
    outfile: BUNDLED_MAIN,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  process.exitCode = runPrivately('corpus', args.slice(cut + 1), env);
} finally {
  rmSync(scratch, { recursive: true });
}

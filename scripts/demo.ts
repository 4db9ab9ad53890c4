// Repairs what Helm renders from examples/charts/shop, and shows what changed. It needs no Helm.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LAUNCHER, ROOT } from './support/paths.ts';

const RENDERED = 'examples/shop.rendered.yaml';
const input = readFileSync(join(ROOT, RENDERED));

function show(args: readonly string[], stdin: Buffer, stdout: 'inherit' | 'pipe', wanted: number): Buffer {
  const result = spawnSync(process.execPath, [LAUNCHER, ...args], { input: stdin, stdio: ['pipe', stdout, 'inherit'] });
  if (result.status !== wanted) throw new Error(`helm-fixup ${args.join(' ')} exited with ${result.status}`);
  return result.stdout;
}

console.log(`$ helm-fixup check -n shop --diff < ${RENDERED}`);
show(['check', '-n', 'shop', '--diff'], input, 'inherit', 1);

console.log(`\n$ helm-fixup -n shop --quiet < ${RENDERED} | helm-fixup check -n shop`);
show(['check', '-n', 'shop'], show(['-n', 'shop', '--quiet'], input, 'pipe', 0), 'inherit', 0);

// Repairs and then customises what Helm renders from examples/charts/shop, and shows each as a diff. It needs no Helm.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { coloursFor } from '../src/output/terminal.ts';
import { sinkOn } from '../src/system/world.ts';
import { LAUNCHER, ROOT } from './support/paths.ts';

const colours = coloursFor(sinkOn(1), process.env);
const RENDERED = 'examples/shop.rendered.yaml';
const PAINT: Readonly<Record<string, (text: string) => string>> = { '-': colours.red, '+': colours.green };

function show(title: string, args: readonly string[], input: string): string {
  console.log(`${colours.bold(title)}\n$ helm-fixup ${args.join(' ')}\n`);
  const { status, stdout, stderr } = spawnSync(process.execPath, [LAUNCHER, ...args], { input, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
  const diff = createTwoFilesPatch('', '', input, stdout, '', '', { context: 2 });
  for (const line of diff.slice(diff.indexOf('@@')).split('\n').slice(1))
    console.log(line.startsWith('@@') ? colours.dim('  ...') : (PAINT[line.charAt(0)] ?? String)(line));
  return stdout;
}

const repaired = show(
  `Repair: ${RENDERED} lacks its namespace, and has two bad annotations`,
  ['-n', 'shop'],
  readFileSync(join(ROOT, RENDERED), 'utf8'),
);
show(
  'Customise: a mirror and a label that the chart has no values for',
  ['-n', 'shop', '--registry', 'mirror.example', '--label', 'team=web'],
  repaired,
);

// npm run bench -- [--only PART]... [--baseline PROGRAM] [--chart FOLDER]... [FILE...]. docs/development.md says what it measures.
import { rmSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { maxBy } from 'lodash-es';
import { BINARY } from '../support/paths.ts';
import { sampleApp, sampleCrd } from '../support/sample-manifests.ts';
import { tool } from '../support/tools.ts';
import { argocd } from './argocd.ts';
import { repeat } from './inputs.ts';
import { htpasswd, install, upgrade } from './install.ts';
import { limit } from './limit.ts';
import { dropFromPageCache, file, WORK } from './measure.ts';
import { customise, json, repair } from './peers.ts';
import { scale } from './scale.ts';

function sample(name: string, apps: number, crds: number): string {
  return file(
    name,
    repeat(crds, (index) => sampleCrd(`kind${index}s`, 800)) + repeat(apps, (index) => sampleApp(`app${index}`)),
  );
}

try {
  const { values, positionals } = parseArgs({
    options: {
      only: { type: 'string', multiple: true },
      baseline: { type: 'string' },
      chart: { type: 'string', multiple: true },
    },
    allowPositionals: true,
  });
  const placed = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
  const baseline = values.baseline && placed(values.baseline);
  const inputs =
    positionals.length > 0
      ? positionals.map(placed)
      : [sample('small', 5, 0), sample('medium', 10, 1), sample('large', 30, 13)];
  const largest = maxBy(inputs, (input) => statSync(input).size) ?? '';
  const parts: Record<string, () => void | Promise<void>> = {
    repair: () => inputs.forEach((input) => repair(input, baseline)),
    customise: () => inputs.forEach((input) => customise(input, baseline)),
    json: () => json(largest),
    scale: () => scale(largest),
    limit: () => limit(largest),
    install,
    upgrade,
    htpasswd,
    argocd: () => argocd((values.chart ?? []).map(placed)),
  };
  const chosen = values.only ?? Object.keys(parts);
  if (!chosen.every((name) => name in parts)) throw new Error(`--only takes one of ${Object.keys(parts).join(', ')}`);
  console.log(`Median CPU time (user and system) and peak memory, on ${cpus().length} cores of ${cpus()[0]?.model}`);
  [BINARY, baseline ?? BINARY, tool('yq'), tool('kustomize')].forEach(dropFromPageCache);
  for (const name of chosen) await parts[name]?.();
} finally {
  rmSync(WORK, { recursive: true });
}

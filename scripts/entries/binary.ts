// The binary's entry. For the build machine's own platform it runs once while Node takes a V8 snapshot, so that the
// code of a usual run is compiled already when a user starts it.
import { closeSync, mkdtempSync, openSync, rmdirSync, unlinkSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { startupSnapshot } from 'node:v8';
import { main } from '../../src/cli/main.ts';
import { start } from '../../src/cli/start.ts';
import { readAll } from '../../src/system/descriptors.ts';
import type { ProcessInfo } from '../../src/system/processes.ts';
import { processWorld, sinkOn } from '../../src/system/world.ts';
import { sampleApp, sampleCrd } from '../support/sample-manifests.ts';

/** A template that names its namespace asks neither Helm nor a cluster, so this process need not exist. */
const HELM_ARGV = 'helm template app . -n team-a --post-renderer helm-fixup'.split(' ');
const HELM = { pid: 0, parent: 0, executable: 'helm', argv: HELM_ARGV };
const SHELL = { pid: 0, parent: 0, executable: 'sh', argv: ['sh'] };

/** It merges into a custom resource alone, since the table of schemas must stay out of the snapshot. */
const KUSTOMIZATION = `resources: [all.yaml]
patches:
  - target: {kind: ServiceMonitor}
    patch: |
      spec:
        jobLabel: web
        sampleLimit: 1
images: [{name: registry.example/web, newTag: "2"}]
labels: [{pairs: {team: web}, includeTemplates: true}]
`;

async function warmUp(): Promise<void> {
  const nowhere = openSync(devNull, 'r+');
  const sample = Buffer.from(sampleCrd('widgets', 3) + sampleApp('web'));
  const stdin = { kind: 'pipe', read: (): Buffer => sample } as const;
  const sink = sinkOn(nowhere);
  const run = async (args: string[], caller: ProcessInfo): Promise<void> => {
    const status = await main(args, { env: {}, stdin, stdout: sink, stderr: sink, ancestors: () => [caller] });
    if (status !== 0) throw new Error('The warm-up run failed');
  };
  await run(['-n', 'team-a'], SHELL);
  await run(['--move=team-a=other', '--protect', '--quiet'], HELM);
  const folder = mkdtempSync(join(tmpdir(), 'helm-fixup-'));
  writeFileSync(join(folder, 'kustomization.yaml'), KUSTOMIZATION);
  await run(['-n', 'team-a', '--kustomize', folder], SHELL);
  unlinkSync(join(folder, 'kustomization.yaml'));
  rmdirSync(folder);
  readAll(nowhere, 0);
  await processWorld().ancestors();
  closeSync(nowhere);
}

if (startupSnapshot.isBuildingSnapshot()) {
  startupSnapshot.setDeserializeMainFunction(start);
  void warmUp();
} else {
  start();
}

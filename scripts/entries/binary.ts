// The binary's entry. For the build machine's own platform it runs once while Node takes a V8 snapshot, so that the
// code of a usual run is compiled already when a user starts it.
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { startupSnapshot } from 'node:v8';
import { main } from '../../src/main.ts';
import { start } from '../../src/start.ts';
import { readAll, writeAll, type Text } from '../../src/system/descriptors.ts';
import { ancestors } from '../../src/system/processes.ts';
import type { World } from '../../src/system/world.ts';
import { sampleApp, sampleCrd } from '../support/sample-manifests.ts';

/** A Helm that names its namespace and installs is never run, so this process need not exist. */
const HELM = {
  pid: 0,
  parent: 0,
  executable: 'helm',
  argv: 'helm install app . -n team-a --post-renderer helm-fixup'.split(' '),
};

async function warmUp(): Promise<void> {
  const input = Buffer.from(sampleCrd('widgets', 3) + sampleApp('web'));
  const nowhere = openSync(devNull, 'r+');
  const sink = { kind: 'file', write: (text: Text): void => writeAll(nowhere, text) } as const;
  const stdin: World['stdin'] = { kind: 'pipe', read: (limit, use) => readAll(nowhere, limit, () => use(input)) };
  ancestors();
  for (const [args, callers] of [
    [['-n', 'team-a'], []],
    [['--move=team-a=other', '--protect', '--quiet'], [HELM]],
  ] as const) {
    const status = await main(args, { env: {}, stdin, stdout: sink, stderr: sink, ancestors: () => callers });
    if (status !== 0) throw new Error('The warm-up run failed');
  }
  closeSync(nowhere);
}

if (startupSnapshot.isBuildingSnapshot()) {
  startupSnapshot.setDeserializeMainFunction(start);
  void warmUp();
} else {
  start();
}

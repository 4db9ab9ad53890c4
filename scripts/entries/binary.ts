// The binary's entry. For the build machine's own platform it runs once while Node takes a V8 snapshot, so that the
// code of a usual run is compiled already when a user starts it.
import { startupSnapshot } from 'node:v8';
import { main } from '../../src/main.ts';
import { start } from '../../src/start.ts';
import type { World } from '../../src/system/world.ts';
import { sampleApp, sampleCrd } from '../support/sample-manifests.ts';

async function warmUp(): Promise<void> {
  const input = Buffer.from(sampleCrd('widgets', 3) + sampleApp('web'));
  const sink = { kind: 'file', write: (): void => undefined } as const;
  const world: World = {
    env: {},
    stdin: { kind: 'pipe', read: () => input },
    stdout: sink,
    stderr: sink,
    ancestors: () => [],
  };
  for (const args of [[], ['--move=team-a=other', '--protect']]) {
    if ((await main(['-n', 'team-a', ...args], world)) !== 0) throw new Error('The warm-up run failed');
  }
}

if (startupSnapshot.isBuildingSnapshot()) {
  startupSnapshot.setDeserializeMainFunction(start);
  void warmUp();
} else {
  start();
}

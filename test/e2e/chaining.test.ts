import { join } from 'node:path';
import { expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { Sandbox } from '../support/sandbox.ts';

it.for(['patches: [{path: patch.yaml}]', 'patchesStrategicMerge: [patch.yaml]'])(
  'a kustomize script whose patch names no namespace gets a remedy that works: %s',
  async (patches) => {
    const user = await Sandbox.create('helm3');
    const folder = folderWith({
      'kustomization.yaml': `resources: [all.yaml]\n${patches}\n`,
      'patch.yaml': configMap('web', { key: 'patched' }),
      script: '#!/bin/sh\nset -e\ncd "$(dirname "$0")"\ncat > all.yaml\nkustomize build .\n',
    });
    const run = (...more: string[]) =>
      user.run('helm-fixup', ['-n', 'shop', `--then=${join(folder, 'script')}`, ...more], { input: configMap('web') });
    expect(await failed(run())).toMatch(/\[noNs\][^]*Add --skip inject-namespace/);
    expect((await ok(run('--skip=inject-namespace'))).stdout).toContain('key: patched');
  },
);

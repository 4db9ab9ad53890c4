// The filter loads nothing of the plan.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DEPLOY_BUNDLE, DeploySplit } from '../../scripts/support/deploy-bundle.ts';
import { DIST, LAUNCHER, ROOT } from '../../scripts/support/paths.ts';
import { exec, failed, ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { configMap } from '../support/objects.ts';

it("the program's bundle holds no file of the plan, and the filter runs without the other", async () => {
  const folders = textOf(DIST, 'helm-fixup.cjs').match(/(?<=^\/\/ src\/)\w+/gm);
  expect(folders).toContain('engine');
  expect(folders.filter((folder) => folder === 'deploy' || folder === 'plan')).toEqual([]);

  const copy = folderWith();
  for (const folder of ['bin', 'dist'])
    cpSync(join(ROOT, folder), join(copy, folder), {
      recursive: true,
      filter: (path) => !path.endsWith('dist/helm-fixup'),
    });
  rmSync(join(copy, 'dist', DEPLOY_BUNDLE));
  const run = (...args: string[]) => exec(join(copy, 'bin/helm-fixup'), args, { input: configMap('a') });
  expect((await ok(run('-n', 'shop', '--conform', '--label=a=b'))).stdout).toContain('namespace: shop');
  expect(await failed(run('template', 'a', '.'))).toContain(DEPLOY_BUNDLE);
});

it("a failure in the plan's bundle is the program's own, and is printed with no stack", async () => {
  const env = { ...process.env, HELM_BIN: join(folderWith(), 'absent') };
  expect(await failed(exec(LAUNCHER, ['template', 'a', '.'], { env }))).toMatch(/^helm-fixup: error: [^\n]*\n$/);
});

it('the build stops at an import that would bring the plan into the filter', () => {
  const inputs = { 'src/a.ts': { bytes: 0, imports: [{ path: 'src/plan/b.ts', kind: 'import-statement' as const }] } };
  expect(() => new DeploySplit({ inputs, outputs: {} }, 'src/a.ts')).toThrow('so the filter would load it');
});

it("the filter with no cluster loads none of Node's modules for a network or for digests", async () => {
  const probe = folderWith({
    'probe.cjs': "process.on('exit', () => require('fs').writeSync(2, process.moduleLoadList.join('\\n')));",
  });
  const args = ['--require', join(probe, 'probe.cjs'), LAUNCHER, '-n', 'shop'];
  const loaded = (await ok(exec(process.execPath, args, { input: configMap('a') }))).stderr.split('\n');
  expect(loaded).toContain('NativeModule fs');
  expect(loaded.filter((name) => /^NativeModule (?:crypto|tls|https)$/.test(name))).toEqual([]);
});

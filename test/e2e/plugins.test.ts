import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { BINARY, ROOT } from '../../scripts/support/paths.ts';
import { failed, ok } from '../support/exec.ts';
import { example, folderWith, textOf } from '../support/files.ts';
import { HELMS, Sandbox } from '../support/sandbox.ts';

const TEMPLATE = ['template', 'app', example('charts/shop'), '-n', 'shop'];

describe.each(HELMS)('%s', (helm) => {
  it('runs "helm fixup" after --command-only, from a folder with a space, and its other plugins too', async () => {
    const user = await Sandbox.create(helm);
    const plugins = join(
      folderWith({ 'my plugins/hello/plugin.yaml': 'name: hello\ncommand: echo hello\n' }),
      'my plugins',
    );
    const env = { HELM_PLUGINS: plugins };
    expect((await ok(user.run('helm-fixup', ['install-plugin', '--command-only'], { env }))).stderr).toBe('');
    expect(existsSync(join(plugins, 'helm-fixup'))).toBe(false);
    expect((await ok(user.run('helm', ['fixup', ...TEMPLATE], { env }))).stdout).toContain('namespace: shop');
    expect((await ok(user.run('helm', ['hello'], { env }))).stdout).toBe('hello\n');
  });
});

it('a plugin that 0.1.0 installed keeps working, and install-plugin updates it', async () => {
  const user = await Sandbox.create('helm4');
  const env = { HELM_PLUGINS: folderWith() };
  cpSync(join(ROOT, 'test/stored/0.1.0/plugins'), env.HELM_PLUGINS, { recursive: true });
  // That release linked to the program, which the user has since replaced with this one.
  symlinkSync(BINARY, join(env.HELM_PLUGINS, 'helm-fixup/helm-fixup'));
  const expectRepair = async (run: Promise<any>) => expect((await ok(run)).stdout).toContain('namespace: shop');
  await expectRepair(user.fixed(TEMPLATE, [], { env }));
  await expectRepair(user.run('helm-fixup', TEMPLATE, { env }));
  await ok(user.run('helm-fixup', ['install-plugin'], { env }));
  const { stdout } = await ok(user.run('helm', ['plugin', 'list'], { env }));
  expect(
    stdout
      .match(/^\S*fixup\s+\S+/gm)!
      .map((line) => line.split(/\s+/))
      .sort(),
  ).toEqual([
    ['fixup', version],
    ['helm-fixup', version],
  ]);
  await expectRepair(user.fixed(TEMPLATE, [], { env }));
  await expectRepair(user.run('helm', ['fixup', ...TEMPLATE], { env }));
});

it("leaves someone else's plugin called fixup", async () => {
  const user = await Sandbox.create('helm4');
  const env = { HELM_PLUGINS: folderWith({ 'fixup/plugin.yaml': 'name: fixup\ncommand: echo theirs\n' }) };
  expect((await ok(user.run('helm-fixup', ['install-plugin'], { env }))).stderr).toContain('"helm fixup" is not ours');
  expect(await failed(user.run('helm-fixup', ['install-plugin', '--command-only'], { env }))).toContain('did not make');
  expect(textOf(env.HELM_PLUGINS, 'fixup/plugin.yaml')).toContain('theirs');
});

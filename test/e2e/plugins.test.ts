// "helm-fixup install-plugin", and the tab completion that it brings.
import { cpSync, existsSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { PROGRAM, ROOT } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { COMMANDS } from '../../src/commands/index.ts';
import { failed, ok } from '../support/exec.ts';
import { example, folderWith, textOf } from '../support/files.ts';
import { HELMS, Sandbox, type HelmName } from '../support/sandbox.ts';

const TEMPLATE = ['template', 'app', example('charts/shop'), '-n', 'shop'];

/** A user who has another plugin, and perhaps ours from an earlier release, in a folder with an awkward name. */
async function userWith(helm: HelmName, release?: string) {
  const user = await Sandbox.create(helm, undefined, null);
  symlinkSync(PROGRAM, join(user.bin, 'helm-fixup'));
  const plugins = join(user.home, "my plugin's folder");
  user.env.HELM_PLUGINS = folderWith(
    { 'hello/plugin.yaml': 'name: hello\nversion: 1.0.0\ncommand: echo hi\n' },
    plugins,
  );
  const stored = join(ROOT, 'test/stored', release ?? '', 'plugins');
  for (const name of release ? readdirSync(stored) : []) {
    cpSync(join(stored, name), join(plugins, name), { recursive: true });
    // That release linked to the program, which the user has since replaced with this one.
    symlinkSync(PROGRAM, join(plugins, name, 'helm-fixup'));
  }
  const install = (flags: string[] = [], env = {}) => user.run('helm-fixup', ['install-plugin', ...flags], { env });
  return { user, plugins, install };
}

async function listOf(user: Sandbox) {
  const { stdout, stderr } = await ok(user.helm('plugin', 'list'));
  expect(stderr).toBe('');
  return Object.fromEntries([...stdout.matchAll(/^([a-z-]+)\s+(\S+)/gm)].map(([, name, version]) => [name, version]));
}

async function expectRepair(run: Promise<any>) {
  expect((await ok(run)).stdout).toContain('namespace: shop');
}

async function expectAllToWork(user: Sandbox) {
  await expectRepair(user.fixed(TEMPLATE));
  await expectRepair(user.helm('fixup', ...TEMPLATE));
  expect(await user.helm('hello')).toEqual({ status: 0, stdout: 'hi\n', stderr: '' });
}

describe.each(HELMS)('%s', (helm) => {
  const loadable = { hello: '1.0.0', fixup: version, ...(helm === 'helm4' && { 'helm-fixup': version }) };

  it('gets only what it can load, twice if need be, and it can be undone as it says', async () => {
    const { user, plugins, install } = await userWith(helm);
    await ok(install());
    const { stdout, stderr } = await ok(install());
    expect(stderr).toBe('');
    expect(await listOf(user)).toEqual(loadable);
    await expectAllToWork(user);
    for (const [, undo] of stdout.matchAll(/To remove it: (.*)/g)) await ok(user.run('sh', ['-c', undo]));
    expect(readdirSync(plugins)).toEqual(['hello']);
    expect(existsSync(PROGRAM)).toBe(true);
  });

  it('gets no post-renderer plugin under --command-only', async () => {
    const { user, install } = await userWith(helm);
    await ok(install(['--command-only']));
    expect(await listOf(user)).toEqual({ hello: '1.0.0', fixup: version });
    await expectRepair(user.helm('fixup', ...TEMPLATE));
  });

  it('is asked in place of the Helm on PATH, where HELM_BIN names it', async () => {
    const { plugins, install } = await userWith(helm === 'helm3' ? 'helm4' : 'helm3');
    await ok(install([], { HELM_BIN: tool(helm) }));
    expect(existsSync(join(plugins, 'helm-fixup-post-renderer'))).toBe(helm === 'helm4');
  });

  describe('completes', () => {
    let user: Sandbox;
    beforeAll(async () => void (user = await Sandbox.create(helm)));

    async function complete(...words: string[]) {
      const lines = (await ok(user.helm('__complete', 'fixup', ...words))).stdout.trim().split('\n');
      return { words: lines.slice(0, -1).map((line) => line.split('\t')[0]), offersFiles: lines.at(-1) === ':0' };
    }
    const listed = COMMANDS.filter(({ name, summary }) => name && summary);

    it('the commands', async () => {
      expect(await complete('')).toEqual({ words: listed.map(({ name }) => name), offersFiles: false });
      expect((await complete('ins')).words).toEqual(['install', 'install-plugin']);
    });

    it("diff's commands, and then their words", async () => {
      expect((await complete('diff', '')).words).toEqual(['install', 'upgrade', 'rollback', 'uninstall']);
      expect((await complete('diff', 'rollback', 'app', '--cleanup')).words).toEqual(['--cleanup-on-fail']);
      expect((await complete('diff', 'upgrade', '--detailed')).words).toEqual(['--detailed-exitcode']);
    });

    it("each command's flags", async () => {
      for (const { name, flags } of listed)
        expect((await complete(name, '--')).words, name).toEqual(expect.arrayContaining(flags.map((f) => `--${f}`)));
      expect((await complete('check', '--fail')).words).toEqual(['--fail-on']);
      expect((await complete('images', '--fail')).words).toEqual([]);
    });

    it("Helm's own flags and values, beside ours", async () => {
      const { words } = await complete('upgrade', 'app', '--label', 'a=b', './chart', '--re');
      expect(words).toEqual(expect.arrayContaining(['--registry', '--reuse-values']));
      expect((await complete('install', '--conform', 'app', './chart', '--output', '')).words).toContain('json');
    });

    it("an option's choices, or files", async () => {
      expect(await complete('install', '--crds', 'o')).toEqual({ words: ['omit', 'only'], offersFiles: false });
      expect((await complete('install', '--crds=a')).words).toEqual(['apply']);
      expect(await complete('install', '--config', '')).toEqual({ words: [], offersFiles: true });
      expect(await complete('install', '--label', '')).toEqual({ words: [], offersFiles: false });
    });
  });
});

describe.each(['0.1.0', '0.2.0'])('the plugins of %s', (release) => {
  it('keep working under Helm 4, and are updated in place', async () => {
    const { user, plugins, install } = await userWith('helm4', release);
    await expectRepair(user.fixed(TEMPLATE));
    await expectRepair(user.run('helm-fixup', TEMPLATE));
    if (release !== '0.1.0') await expectRepair(user.helm('fixup', ...TEMPLATE));
    await ok(install());
    expect(await listOf(user)).toEqual({ hello: '1.0.0', fixup: version, 'helm-fixup': version });
    expect(readdirSync(plugins).sort()).toEqual(['fixup', 'hello', 'helm-fixup']);
    await expectAllToWork(user);
  });

  it.for([[], ['--command-only']].map((flags) => ({ flags })))('no longer stop Helm 3: $flags', async ({ flags }) => {
    const { user, install } = await userWith('helm3', release);
    expect(await failed(user.helm('hello'))).toContain('failed to load plugins');
    expect((await ok(install(flags))).stdout).toContain('Removed the Helm 4 plugin');
    await expectAllToWork(user);
  });
});

it('mends a link to a program that has moved', async () => {
  const { plugins, install } = await userWith('helm4', '0.2.0');
  const link = join(plugins, 'helm-fixup/helm-fixup');
  rmSync(link);
  symlinkSync('/gone', link);
  await ok(install());
  expect(realpathSync(link)).toBe(realpathSync(PROGRAM));
});

it.for(HELMS)('%s: writes nothing in an unpacked archive of 0.2.0 that Helm has linked', async (helm) => {
  const { user, plugins, install } = await userWith(helm);
  const manifest = textOf(ROOT, 'test/stored/0.2.0/plugins/helm-fixup/plugin.yaml');
  const archive = folderWith({ 'plugin.yaml': manifest, 'README.md': '', 'helm-fixup': 'the old program' });
  symlinkSync(archive, join(plugins, 'helm-fixup'));
  await ok(install());
  await expectAllToWork(user);
  expect([textOf(archive, 'plugin.yaml'), textOf(archive, 'helm-fixup')]).toEqual([manifest, 'the old program']);
});

it("with no Helm, installs only what both can load, where Helm's variables say", async () => {
  const user = await Sandbox.create('helm3', undefined, null);
  rmSync(join(user.bin, 'helm'));
  symlinkSync(process.execPath, join(user.bin, 'node'));
  const variables: string[] = [];
  for (const [name, below] of [
    ['XDG_DATA_HOME', 'helm/plugins'],
    ['HELM_DATA_HOME', 'plugins'],
    ['HELM_PLUGINS', ''],
  ]) {
    variables.push(`${name}=${join(user.home, name)}`);
    const run = user.run('env', ['-u', 'HELM_DATA_HOME', `PATH=${user.bin}`, ...variables, PROGRAM, 'install-plugin']);
    expect((await ok(run)).stderr).toContain('found no Helm');
    expect(readdirSync(join(user.home, name, below))).toEqual(['fixup']);
  }
});

it("leaves someone else's plugins of our names", async () => {
  const { plugins, install } = await userWith('helm4');
  const theirs = {
    'theirs/plugin.yaml': '\ufeff{"name": "fixup",\r\n"command": "echo theirs"}\r\n',
    'broken/plugin.yaml': 'name: [\n',
    'helm-fixup/plugin.yaml': 'name: helm-fixup\ncommand: echo theirs\n',
  };
  folderWith(theirs, plugins);
  expect((await ok(install())).stderr).toMatch(/stays as it is[^]*"helm fixup" is not ours/);
  expect(await failed(install(['--command-only']))).toContain('did not make');
  expect(readdirSync(plugins).sort()).toEqual(['broken', 'hello', 'helm-fixup', 'theirs']);
  for (const [path, text] of Object.entries(theirs)) expect(textOf(plugins, path)).toBe(text);
});

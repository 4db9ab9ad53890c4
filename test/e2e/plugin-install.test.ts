// "helm plugin install", "update" and "uninstall": from a git URL on loopback, and from a release archive.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, createReadStream, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { LAUNCHER, RELEASE, ROOT } from '../../scripts/support/paths.ts';
import { hostPlatform } from '../../scripts/support/standalone.ts';
import { tool } from '../../scripts/support/tools.ts';
import { freshRepository } from '../support/checkout.ts';
import { exec, failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { commitAll } from '../support/git.ts';
import { crd, widget } from '../support/objects.ts';
import { HELMS, Sandbox, useCluster, type HelmName } from '../support/sandbox.ts';

const archiveOf = (release: string) => `helm-fixup-${release}-${hostPlatform()}.tar.gz`;
const ARCHIVE = join(RELEASE, archiveOf(version));
const TEMPLATE = ['template', 'app', example('charts/shop'), '-n', 'shop'];
const BASICS = 'bash sh cat sed awk cut uname mkdir mktemp rm mv ln readlink tar gzip sha256sum unshare'.split(' ');

const cluster = useCluster('helm3');
const site = folderWith();
const server = createServer((request, response) => {
  const path = join(site, new URL(request.url!, 'http://site').pathname);
  createReadStream(path)
    .on('error', () => response.writeHead(404).end())
    .pipe(response);
});
let [checkout, count] = ['', 0];

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  checkout = freshRepository();
  await ok(exec('npm', ['exec', '--no', '--', 'tsx', 'scripts/release.ts', hostPlatform()], { cwd: ROOT }));
});
afterAll(() => void server.close());

/** The files that the hook reads, for a test that builds nothing. */
function smallRepository(release = version) {
  const files = ['plugin.yaml', 'plugin.complete', 'scripts/plugin-hook.sh', 'package.json', 'README.md', '.gitignore'];
  return Object.fromEntries(files.map((file) => [file, textOf(ROOT, file).replace(`"${version}"`, `"${release}"`)]));
}

/** A repository as GitHub serves one: NAME.git, and its releases under NAME. */
class Project {
  private readonly path = `team${++count}/helm-fixup`;
  private readonly bare = join(site, `${this.path}.git`);

  constructor(private readonly source = folderWith(smallRepository())) {
    execFileSync('git', ['init', '--quiet', '--bare', '--initial-branch=main', this.bare]);
    if (source !== checkout) commitAll(source);
    this.push();
  }

  get url() {
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${this.path}.git`;
  }

  private push() {
    execFileSync('git', ['push', '--quiet', this.bare, 'main'], { cwd: this.source });
    execFileSync('git', ['update-server-info'], { cwd: this.bare });
  }

  advanceTo(release: string) {
    folderWith(smallRepository(release), this.source);
    const author = ['-c', 'user.name=test', '-c', 'user.email=test@test.invalid', '-c', 'commit.gpgsign=false'];
    execFileSync('git', [...author, 'commit', '--quiet', '--no-verify', '--all', '-m', release], { cwd: this.source });
    this.push();
    return this;
  }

  /** This checkout's release, as the script wrote it. */
  publishReal() {
    const folder = folderWith({ '.keep': '' }, join(site, this.path, 'releases/download'));
    symlinkSync(RELEASE, join(folder, `v${version}`));
    return this;
  }

  /** A small archive, whose program runs this checkout's bundle, or tells which release it is from. */
  publish(release = version, { sum = '', name = archiveOf(release), script = '' } = {}) {
    const program = `#!${process.execPath}
      ${script};
      if (process.argv[2] === 'which') console.log('${release}');
      else process.getBuiltinModule('module').createRequire('/')(${JSON.stringify(LAUNCHER)});`;
    const cwd = folderWith({ 'helm-fixup/helm-fixup': program });
    const archive = execFileSync('tar', ['-czf', '-', 'helm-fixup'], { cwd });
    const sums = `${sum || createHash('sha256').update(archive).digest('hex')}  ${name}\n`;
    folderWith({ [name]: archive, SHA256SUMS: sums }, join(site, this.path, `releases/download/v${release}`));
    return this;
  }
}

/** A fresh home with one other plugin. Only these programs and the basics are on PATH, so Node is not. */
async function newUser(helm: HelmName, programs = ['git', 'curl']) {
  const user = await Sandbox.create(helm, cluster.server, null);
  for (const name of [...BASICS, ...programs]) {
    const paths = process.env.PATH!.split(delimiter).map((folder) => join(folder, name));
    symlinkSync(paths.find(existsSync)!, join(user.bin, name));
  }
  Object.assign(user.env, { PATH: user.bin, HELM_DATA_HOME: join(user.home, "Helm's data") });
  const plugins = join(user.env.HELM_DATA_HOME!, 'plugins');
  folderWith({ 'hello/plugin.yaml': 'name: hello\ncommand: uname\n' }, plugins);
  const installArgs = (source: string) => [
    'plugin',
    'install',
    source,
    ...(helm === 'helm4' ? ['--verify=false'] : []),
  ];
  return { user, plugins, installArgs, install: (source: string) => user.helm(...installArgs(source)) };
}

async function expectOtherPlugin(user: Sandbox) {
  expect(await user.helm('hello')).toEqual({ status: 0, stdout: 'Linux\n', stderr: '' });
}

/** Plain Helm cannot install this chart: it has a CRD beside an object of that kind. */
async function expectToWork(user: Sandbox, helm: HelmName) {
  const name = `plugged${++count}`;
  const chart = chartOf([crd(`${name}.example`), widget(`${name}.example`)]);
  await ok(user.helm('fixup', 'install', name, chart, '-n', name, '--create-namespace', '--label=team=web'));
  expect((await user.live(`widgets.${name}.example/first`, name)).metadata.labels.team).toBe('web');
  if (helm === 'helm4') expect((await ok(user.fixed(TEMPLATE))).stdout).toContain('namespace: shop');
  for (const command of ['rollback', 'options'])
    expect((await ok(user.helm('__complete', 'fixup', command, '-n', name, ''))).stdout).toMatch(`${name}\t`);
  await expectOtherPlugin(user);
}

async function expectUninstall(user: Sandbox, plugins: string) {
  await ok(user.helm('plugin', 'uninstall', 'fixup'));
  expect(readdirSync(plugins)).toEqual(['hello']);
}

function unpack() {
  const cwd = folderWith();
  execFileSync('tar', ['-xzf', ARCHIVE], { cwd });
  return join(cwd, 'helm-fixup');
}

describe.each(HELMS)('%s', (helm) => {
  it('takes the release archive beside a git URL, installs a chart, and uninstalls', async () => {
    const { user, plugins, install } = await newUser(helm);
    expect((await ok(install(new Project(checkout).publishReal().url))).stderr).toContain('whose sum is right');
    await expectToWork(user, helm);
    await expectUninstall(user, plugins);
  });

  it('updates, and keeps the program that it has where the new archive has a wrong sum', async () => {
    const project = new Project().publish();
    const { user, plugins, install } = await newUser(helm, ['git', 'wget']);
    await ok(install(project.url));
    project.advanceTo('9.0.0').publish('9.0.0', { sum: '0'.repeat(64) });
    expect(await failed(user.helm('plugin', 'update', 'fixup'))).toContain('SHA256SUMS says 0000');
    expect((await ok(user.helm('fixup', 'which'))).stdout).toBe(`${version}\n`);
    project.publish('9.0.0');
    await ok(user.helm('plugin', 'update', 'fixup'));
    expect((await ok(user.helm('fixup', 'which'))).stdout).toBe('9.0.0\n');
    if (helm === 'helm4') expect((await user.fixed(TEMPLATE, ['which'])).stderr).toContain('9.0.0');
    await expectUninstall(user, plugins);
  });

  it('runs nothing of an archive with a wrong sum, builds nothing, and can be tried again', async () => {
    const { plugins, install } = await newUser(helm, ['git', 'curl', 'node', 'npm']);
    const project = new Project().publish(version, { sum: '0'.repeat(64), script: 'console.error("It ran")' });
    const said = await failed(install(project.url));
    expect(said).toMatch(/has the SHA-256 sum \w{64}, and SHA256SUMS says 0{64}/);
    expect(said).not.toMatch(/Building|It ran/);
    expect(readdirSync(plugins)).toEqual(['hello']);
    await ok(install(project.publish().url));
  });

  it('says what is needed where there is neither an archive nor Node', async () => {
    const { plugins, install } = await newUser(helm);
    for (const [project, reason] of [
      [new Project(), 'SHA256SUMS could not be fetched'],
      [new Project().publish(version, { name: 'other.tar.gz' }), `the release has no ${archiveOf(version)}`],
      [new Project().publish(version, { script: 'process.exit(127)' }), 'does not run on this system'],
    ] as const) {
      expect(await failed(install(project.url))).toContain(`${reason}, and a build needs Node 20 or later`);
      expect(readdirSync(plugins)).toEqual(['hello']);
    }
  });

  it('installs an unpacked archive with no network and no Node', async () => {
    const { user, plugins } = await newUser(helm, []);
    const folder = unpack();
    await ok(user.run('unshare', ['--map-root-user', '--net', 'helm', 'plugin', 'install', folder]));
    await expectToWork(user, helm);
    await expectUninstall(user, plugins);
    expect(existsSync(join(folder, 'helm-fixup'))).toBe(true);
  });

  it('takes the place of the plugins of 0.2.0', async () => {
    const { user, plugins, install } = await newUser(helm);
    cpSync(join(ROOT, 'test/stored/0.2.0/plugins'), plugins, { recursive: true });
    for (const name of ['fixup', 'helm-fixup']) symlinkSync('/gone', join(plugins, name, 'helm-fixup'));
    await ok(install(new Project().publish().url));
    expect((await ok(user.helm('fixup', 'which'))).stdout).toBe(`${version}\n`);
    if (helm === 'helm4') expect((await ok(user.fixed(TEMPLATE))).stdout).toContain('namespace: shop');
    await expectOtherPlugin(user);
    await expectUninstall(user, plugins);
  });

  it('takes itself away again beside another plugin called fixup, since Helm would then load none', async () => {
    const { user, plugins, install } = await newUser(helm);
    folderWith({ 'theirs/plugin.yaml': 'name: fixup\ncommand: uname\n' }, plugins);
    expect(await failed(install(new Project().publish().url))).toContain('did not make');
    expect(readdirSync(plugins).sort()).toEqual(['hello', 'theirs']);
    await expectOtherPlugin(user);
  });
});

it('builds with Node where the repository has no release, and the same build serves both Helms', async () => {
  const { user, plugins, installArgs } = await newUser('helm4');
  // npm needs its own settings and cache.
  const env = { ...process.env, ...user.env, HOME: process.env.HOME, PATH: user.bin + delimiter + process.env.PATH };
  const { stderr } = await ok(user.run('helm', installArgs(new Project(checkout).url), { env }));
  expect(stderr).toContain('Building with Node');
  expect(readdirSync(join(plugins, 'helm-fixup.git/dist'))).toEqual([]);
  symlinkSync(process.execPath, join(user.bin, 'node'));
  await expectToWork(user, 'helm4');

  const other = await newUser('helm3', ['node']);
  symlinkSync(join(plugins, 'helm-fixup.git'), join(other.plugins, 'helm-fixup.git'));
  await expectToWork(other.user, 'helm3');
});

it('Helm 4 wants --verify=false for a git URL, and with it takes a packed archive too', async () => {
  const { user, install } = await newUser('helm4');
  expect(await failed(user.helm('plugin', 'install', new Project().url))).toContain('--verify=false');
  await ok(install(ARCHIVE));
  await expectToWork(user, 'helm4');
  expect(await failed(install(new Project().publish().url))).toContain('another copy of this plugin');
  await expectOtherPlugin(user);
});

it('Helm 4 adds no post-renderer plugin where helm3 is on PATH too, until it is asked to', async () => {
  const { user, install } = await newUser('helm4');
  symlinkSync(tool('helm3'), join(user.bin, 'helm3'));
  await ok(install(new Project().publish().url));
  expect(await user.run('helm3', ['hello'])).toEqual({ status: 0, stdout: 'Linux\n', stderr: '' });
  await ok(user.helm('fixup', 'install-plugin'));
  expect((await ok(user.fixed(TEMPLATE))).stdout).toContain('namespace: shop');
});

it.for([
  ['https://git.example/team/helm-fixup', 'https://git.example/team/helm-fixup'],
  ['https://me:hunter2@git.example:8443/a/b/helm-fixup.git/', 'https://me:hunter2@git.example:8443/a/b/helm-fixup'],
  ['git@git.example:team/helm-fixup.git', 'https://git.example/team/helm-fixup'],
  ['ssh://git@git.example:2222/team/helm-fixup.git', 'https://git.example/team/helm-fixup'],
  ['/srv/git/helm-fixup.git', undefined],
  ['file:///srv/git/helm-fixup.git', undefined],
])("looks for the releases of %s at %s, and a failure leaves the user's own clone", async ([remote, address]) => {
  const { user, install } = await newUser('helm3', ['git']);
  folderWith({ curl: '#!/bin/sh\nfor last; do :; done\necho "$last" >>"$HOME/asked"\nexit 22\n' }, user.bin);
  folderWith({ asked: '' }, user.home);
  const clone = folderWith(smallRepository());
  commitAll(clone);
  execFileSync('git', ['remote', 'add', 'origin', remote!], { cwd: clone });
  expect(await failed(install(clone))).not.toContain('hunter2');
  expect(textOf(user.home, 'asked')).toBe(address ? `${address}/releases/download/v${version}/SHA256SUMS\n` : '');
  expect(readFileSync(join(clone, 'plugin.yaml'))).toEqual(readFileSync(join(ROOT, 'plugin.yaml')));
});

// The filter and "helm fixup install", from each thing that a user can install.
import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { arm64Emulator } from '../../scripts/support/emulator.ts';
import { BINARY, RELEASE, ROOT } from '../../scripts/support/paths.ts';
import { exec, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { commitAll } from '../support/git.ts';
import { configMap, crd, widget } from '../support/objects.ts';
import { HELMS, Sandbox, useCluster } from '../support/sandbox.ts';

/** The files of the checkout as a repository of their own, so that no npm script here touches the dist/ in use. */
function freshRepository() {
  const folder = folderWith();
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT })
    .toString()
    .split('\0');
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(folder, file));
  commitAll(folder);
  return folder;
}

/** The path of the program in one of the release's archives. */
function unpacked(platform: string) {
  const folder = folderWith();
  execFileSync('tar', ['-xzf', join(RELEASE, `helm-fixup-${version}-${platform}.tar.gz`)], { cwd: folder });
  return join(folder, `helm-fixup/helm-fixup${platform.startsWith('windows') ? '.exe' : ''}`);
}

/** Node's payload in an ELF file is a note that starts with a magic number and flags, of which 2 is the snapshot. */
function hasSnapshot(program: Buffer) {
  const start = Buffer.from('NODE_SEA_BLOB\0\0\0\x20\xda\x43\x01', 'latin1');
  const at = program.indexOf(start);
  return at >= 0 && (program.readUInt32LE(at + start.length) & 2) !== 0;
}

describe('packages', () => {
  const cluster = useCluster('helm3');
  let installs = 0;

  /** With --crds apply, so that the cluster client is loaded too. */
  async function expectFilter(user: Sandbox) {
    const name = `install${++installs}`;
    const chart = chartOf([crd(`${name}.example`), widget(`${name}.example`)]);
    await ok(user.fixed(['install', name, chart, '-n', name, '--create-namespace'], ['--crds=apply']));
    expect((await ok(user.helm('get', 'manifest', name, '-n', name))).stdout).toContain(`namespace: ${name}`);
  }

  /** Plain Helm cannot install this chart: it has a CRD beside an object of that kind. */
  async function expectInstall(user: Sandbox) {
    const name = `install${++installs}`;
    const chart = chartOf([crd(`${name}.example`), widget(`${name}.example`)]);
    await ok(user.helm('fixup', 'install', name, chart, '-n', name, '--create-namespace', '--label=team=web'));
    expect((await user.live(`widgets.${name}.example/first`, name)).metadata.labels.team).toBe('web');
  }

  async function expectBothJobs(program: string) {
    for (const helm of HELMS) {
      const user = await Sandbox.create(helm, cluster.server, program);
      await expectFilter(user);
      await expectInstall(user);
    }
  }

  async function expectInstallable(source: string) {
    const prefix = folderWith({ 'package.json': '{}' });
    await ok(exec('npm', ['install', '--no-audit', '--no-fund', source], { cwd: prefix }));
    expect(readdirSync(join(prefix, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['helm-fixup']);
    await expectBothJobs(join(prefix, 'node_modules/.bin/helm-fixup'));
  }

  it('the binary works from a folder of its own, whose name has a space', async () => {
    const copy = join(folderWith({ 'my programs/.keep': '' }), 'my programs/helm-fixup');
    copyFileSync(BINARY, copy);
    await expectBothJobs(copy);
  });

  it('the binary runs in an empty environment, and ignores NODE_OPTIONS', async () => {
    const flags = ['--crds=apply', `--kubeconfig=${cluster.server.kubeconfig}`, '--kube-context=admin'];
    await ok(exec(BINARY, flags, { input: crd('empty.example'), env: {}, cwd: folderWith() }));
    expect(await cluster.user.live('crd/widgets.empty.example')).toBeDefined();
    const env = { NODE_OPTIONS: '--require /absent.js --no-such-flag', LOG_TOKENS: '1', LOG_STREAM: '1' };
    const { stdout } = await ok(
      exec(BINARY, ['-n', 'shop'], { input: '{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}', env }),
    );
    expect(JSON.parse(stdout).metadata.namespace).toBe('shop');
  });

  it('the packed tarball carries only what it needs, and runs', async () => {
    const cwd = freshRepository();
    await ok(exec('npm', ['ci', '--no-audit', '--no-fund'], { cwd }));
    const [{ filename, files }] = JSON.parse((await ok(exec('npm', ['pack', '--json', '--silent'], { cwd }))).stdout);
    expect(files.map(({ path }: any) => path).sort()).toEqual([
      'README.md',
      'bin/helm-fixup',
      'bin/package.json',
      'dist/THIRD-PARTY-NOTICES.txt',
      'dist/helm-fixup.cjs',
      'dist/http-proxy-agent.cjs',
      'dist/https-proxy-agent.cjs',
      'dist/minimatch.cjs',
      'dist/schema-table.cjs',
      'dist/socks-proxy-agent.cjs',
      'dist/tar-stream.cjs',
      'docs/config.schema.json',
      'package.json',
    ]);
    await expectInstallable(join(cwd, filename));
  });

  it('a git URL installs and runs', async () => {
    await expectInstallable(`git+file://${freshRepository()}`);
  });

  describe('the release', () => {
    beforeAll(() => ok(exec('npm', ['exec', '--no', '--', 'tsx', 'scripts/release.ts'], { cwd: ROOT })), 900_000);

    it('has checksums, and an executable of the right format for each platform', async () => {
      expect(
        (await ok(exec('sha256sum', ['--check', 'SHA256SUMS'], { cwd: RELEASE }))).stdout.match(/: OK$/gm),
      ).toHaveLength(5);
      const headers = {
        'linux-x64': /^7f454c46.{28}3e00/,
        'linux-arm64': /^7f454c46.{28}b700/,
        'darwin-arm64': /^cffaedfe0c000001/,
        'windows-x64': /^4d5a/,
      };
      for (const [platform, header] of Object.entries(headers)) {
        const program = readFileSync(unpacked(platform));
        expect(program.toString('hex', 0, 20)).toMatch(header);
        expect(program.includes('helm-fixup left out every object')).toBe(true);
        if (platform.startsWith('linux')) expect(hasSnapshot(program), platform).toBe(true);
      }
    });

    // The snapshot was taken on another processor, with more features.
    it('has an arm64 binary that gives the same bytes under qemu, and reaches a cluster', async () => {
      const [qemu, ...args] = [...arm64Emulator('cortex-a53'), unpacked('linux-arm64')];
      const [options, input] = [['-n', 'shop', '--label=team=web'], textOf(example('shop.rendered.yaml'))];
      expect(await exec(qemu, [...args, ...options], { input })).toEqual(await ok(exec(BINARY, options, { input })));
      const flags = ['--crds=apply', `--kubeconfig=${cluster.server.kubeconfig}`, '--kube-context=admin'];
      await ok(exec(qemu, [...args, ...flags], { input: crd('arm.example') }));
      expect(await cluster.user.live('crd/widgets.arm.example')).toBeDefined();
    });

    it('has an archive that "helm plugin install" takes', async () => {
      const user = await Sandbox.create('helm4', cluster.server, null);
      await ok(user.helm('plugin', 'install', '--verify=false', join(RELEASE, `helm-fixup-${version}.tgz`)));
      await expectFilter(user);
      await ok(user.run(join(user.env.HELM_DATA_HOME!, 'plugins/helm-fixup/helm-fixup'), ['install-plugin']));
      await expectInstall(user);
      expect((await ok(user.fixed(['template', chartOf([configMap('a')]), '-n', 'shop']))).stdout).toContain(
        'namespace: shop',
      );
    });
  });
});

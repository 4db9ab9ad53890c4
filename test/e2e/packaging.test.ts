// The filter and "helm fixup install", from the binary and the npm package.
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BINARY } from '../../scripts/support/paths.ts';
import { freshRepository } from '../support/checkout.ts';
import { exec, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { crd, widget } from '../support/objects.ts';
import { HELMS, Sandbox, useCluster } from '../support/sandbox.ts';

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
      'dist/deploy.cjs',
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
});

// What we learn from the calling Helm, and what reaches the user through it.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { HelmCommandLine } from '../../src/helm/command-line.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { configMap, object } from '../support/objects.ts';
import { HELMS, Sandbox, useCluster } from '../support/sandbox.ts';

const SHOP = example('charts/shop');

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  const plain = chartOf([configMap('settings')]);
  const namespacesIn = async ({ stdout }: { stdout: string }) =>
    (await kubectlReads(stdout)).map(({ metadata }) => metadata.namespace);

  it('installs with nothing more said, and stores the namespace on every namespaced object', async () => {
    const { user } = cluster;
    await user.kubectl(['create', 'namespace', 'shop']);
    await failed(user.helm('install', 'bare', SHOP, '-n', 'shop'));
    await ok(user.fixed(['install', 'app', SHOP, '-n', 'shop']));
    const stored = await kubectlReads((await ok(user.helm('get', 'manifest', 'app', '-n', 'shop'))).stdout);
    expect(Object.fromEntries(stored.map(({ kind, metadata }) => [kind, metadata.namespace]))).toEqual({
      ClusterRoleBinding: undefined,
      ConfigMap: 'shop',
      Deployment: 'shop',
      ServiceAccount: 'shop',
    });
    expect((await user.live('deployment/app-web', 'shop')).spec.template.spec.volumes[0].configMap.defaultMode).toBe(
      0o644,
    );
  });

  it('never succeeds with unrepaired files under --output-dir', async () => {
    const folder = folderWith();
    const run = cluster.user.fixed(['template', 'app', SHOP, '-n', 'shop', '--output-dir', folder]);
    if (helm === 'helm3') return expect(await failed(run)).toContain('without its post-renderer');
    await ok(run);
    expect(textOf(folder, 'shop/templates/web.yaml')).toContain('namespace: shop');
  });

  it('prefers -n to a stale HELM_NAMESPACE', async () => {
    const { user } = cluster;
    await ok(
      user.fixed(['install', 'stale', plain, '-n', 'fresh', '--create-namespace'], [], {
        env: { HELM_NAMESPACE: 'stale' },
      }),
    );
    expect(await namespacesIn(await user.helm('get', 'manifest', 'stale', '-n', 'fresh'))).toEqual(['fresh']);
  });

  it("takes the kube context's namespace where there is no -n", async () => {
    const { user } = cluster;
    await user.kubectl(['config', 'set-context', 'team', '--cluster=test', '--user=admin', '--namespace=of-context']);
    await ok(user.fixed(['install', 'context', plain, '--kube-context', 'team', '--create-namespace']));
    expect(await namespacesIn(await user.helm('get', 'manifest', 'context', '-n', 'of-context'))).toEqual([
      'of-context',
    ]);
    expect(await namespacesIn(await ok(user.fixed(['template', plain])))).toEqual(['default']);
  });

  it.for(
    [
      ['-nshop'],
      ['-n=shop'],
      ['--namespace=shop'],
      ['-n', 'first', '--namespace', 'shop'],
      ['-n', 'shop', '--description', '-nother'],
      ['--description', '--namespace=other', '--debug', '-n', 'shop'],
    ].map((flags) => ({ flags })),
  )('reads $flags as Helm does', async ({ flags }) => {
    const chart = folderWith(
      { 'templates/told.yaml': configMap({ name: 'told', namespace: '{{ .Release.Namespace }}' }) },
      chartOf([configMap('bare')]),
    );
    expect(await namespacesIn(await ok(cluster.user.fixed(['template', 'app', chart, ...flags])))).toEqual([
      'shop',
      'shop',
    ]);
  });

  it("knows every flag of Helm's that takes a value", async () => {
    for (const verb of ['install', 'upgrade', 'template']) {
      const { stdout } = await ok(cluster.user.helm(verb, '--help'));
      const flags = [...stdout.matchAll(/^ +(?:(-\w), )?(--[\w-]+) [A-Za-z]\w* {2}/gm)]
        .flatMap(([, short, long]) => [short ?? [], long])
        .flat();
      expect(flags.length).toBeGreaterThan(30);
      expect(
        flags.filter(
          (flag) =>
            HelmCommandLine.parse([verb, flag, flag === '--server-side' ? 'true' : 'value']).operands.length > 0,
        ),
      ).toEqual([]);
    }
  });

  it("knows the logging flags that Helm's help leaves out", async () => {
    const names = `add-dir-header alsologtostderr alsologtostderrthreshold legacy-stderr-threshold-behavior log-backtrace-at
      log-dir log-file log-file-max-size logtostderr one-output skip-headers skip-log-headers stderrthreshold v vmodule`;
    for (const flag of names.split(/\s+/).map((name) => `--${name}`)) {
      const { stderr } = await cluster.user.helm('version', flag);
      const takesValue = HelmCommandLine.parse(['upgrade', flag, 'value']).operands.length === 0;
      if (!stderr.includes('unknown flag')) expect(takesValue, flag).toBe(stderr.includes('needs an argument'));
    }
  });

  it("shows a mistyped flag and a warning in Helm's piped stderr, once each", async () => {
    const { user } = cluster;
    const error = await failed(user.fixed(['install', 'typo', plain], ['--drop-namespce']));
    expect(error.split('unknown option --drop-namespce. Did you mean --drop-namespace?')).toHaveLength(2);
    const { stderr } = await ok(user.fixed(['install', 'warned', SHOP, '-n', 'warned', '--create-namespace']));
    expect(stderr.match(/repaired: .*built-by.* in ConfigMap warned\/warned-settings/g)).toHaveLength(1);
    expect((await ok(user.fixed(['template', SHOP], ['--quiet']))).stderr).toBe('');
  });

  it.for(['2>', '2>>'])('shows an error where stderr is a file, by %s', async (redirect) => {
    const log = join(folderWith(), 'log');
    const script = `helm template "$1" --post-renderer helm-fixup --post-renderer-args --nonsense ${redirect} "$2"`;
    await failed(cluster.user.run('sh', ['-c', script, 'sh', plain, log]));
    expect(textOf(log)).toContain('helm-fixup: error: unknown option --nonsense');
  });

  it('installs nothing under --strict, and writes the report all the same', async () => {
    const { user } = cluster;
    const report = join(folderWith(), 'report.json');
    expect(await failed(user.fixed(['install', 'strict', SHOP], ['--strict', `--report=${report}`]))).toMatch(
      /built-by[^]*1 warning under --strict/,
    );
    expect(await user.live('configmap/strict-settings')).toBeUndefined();
    expect(JSON.parse(textOf(report)).findings.at(-1)).toMatchObject({ fix: 'strict', level: 'error' });
  });

  it("refuses a namespace or a cluster that contradicts Helm's", async () => {
    const { user } = cluster;
    expect(await failed(user.fixed(['install', 'x', plain, '-n', 'shop'], ['--namespace=old']))).toContain(
      "our namespace is old, but Helm's is shop",
    );
    expect(await failed(user.fixed(['install', 'x', plain], ['--kube-context=limited']))).toMatch(
      /our cluster is context limited .* Helm's is context admin/,
    );
    await ok(user.fixed(['template', plain, '-n', 'shop'], ['--namespace=shop', '--kube-context=admin']));
  });

  it("keeps Helm's origin markers, so that --show-only works", async () => {
    const { stdout } = await ok(
      cluster.user.fixed(['template', SHOP, '--show-only', 'templates/settings.yaml'], ['--strip-annotation=*']),
    );
    expect(await kubectlReads(stdout)).toMatchObject([{ kind: 'ConfigMap' }]);
  });

  it('installs a release that every object has left', async () => {
    await ok(cluster.user.fixed(['install', 'nothing', plain], ['--drop=*/*']));
    expect(await cluster.user.live('configmap/settings')).toBeUndefined();
  });

  it('writes a namespace that looks like a boolean or a number as a string', async () => {
    const list = object(
      'v1',
      'List',
      {},
      { items: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'item' } }] },
    );
    for (const name of ['no', '1e3']) {
      await ok(cluster.user.fixed(['install', 'odd', chartOf([list]), '-n', name, '--create-namespace']));
      expect(await cluster.user.live('configmap/item', name)).toBeDefined();
    }
  });
});

describe('a wrapper script under Helm 3', () => {
  it('is looked through', async () => {
    const user = await Sandbox.create('helm3');
    const wrapper = join(folderWith({ wrapper: '#!/bin/sh\nenv helm-fixup | cat\n' }), 'wrapper');
    const { stdout } = await ok(
      user.helm('template', chartOf([configMap('a')]), '-n', 'shop', '--post-renderer', wrapper),
    );
    expect(stdout).toContain('namespace: shop');
  });
});

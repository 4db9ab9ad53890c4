// The examples for Helm and helmfile. Those for Terraform and Argo CD have test files of their own.
import { describe, expect, it } from 'vitest';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { example, textOf } from '../support/files.ts';
import { HELMS, Sandbox, useCluster } from '../support/sandbox.ts';

const CATALOG = example('charts/catalog');

it("shop.rendered.yaml is Helm's output", async () => {
  const user = await Sandbox.create('helm3');
  expect((await ok(user.helm('template', 'app', example('charts/shop'), '-n', 'shop'))).stdout).toBe(
    textOf(example('shop.rendered.yaml')),
  );
});

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  it("catalog has OLM's faults, and installs where it is asked to", async () => {
    const { user } = cluster;
    await user.kubectl(['create', 'namespace', 'mine']);
    expect(await failed(user.helm('install', 'told', CATALOG, '-n', 'mine', '--set=namespace=mine'))).toContain(
      'invalid ownership metadata',
    );
    if (helm === 'helm3') {
      const install = user.helm('install', 'made', CATALOG, '-n', 'olm', '--create-namespace', '--set=namespace=olm');
      expect(await failed(install)).toContain('namespaces "olm" already exists');
      await ok(user.helm('uninstall', 'made', '-n', 'olm'));
    }
    const { stderr } = await ok(
      user.fixed(['install', 'mine', CATALOG, '-n', 'mine'], ['--move=catalog-system', '--drop-namespace']),
    );
    await ok(user.run('sh', ['-c', /Set them yourself: (.*) \[drop-namespace]/.exec(stderr)![1]]));
    expect((await user.live('namespace/mine')).metadata.labels['pod-security.kubernetes.io/enforce']).toBe('baseline');
    expect((await user.live('deployment/catalog', 'mine')).spec.template.spec.containers[0]).toMatchObject({
      image: 'example/catalog-system:1.0',
      args: ['--namespace', 'mine', '--public-url=http://catalog.mine.svc'],
    });
    expect((await user.live('rolebinding/mine-auth-reader', 'kube-system')).subjects[0].namespace).toBe('mine');
    expect(await user.live('namespace/catalog-system')).toBeUndefined();
  });

  it('legacy installs with --upgrade-apis, and behaves as it did', async () => {
    const { user } = cluster;
    const install = ['install', 'old', example('charts/legacy')];
    expect(await failed(user.fixed(install))).toMatch(
      /Convert it with --upgrade-apis[^]*no matches for kind "Deployment"/,
    );
    expect((await ok(user.fixed(install, ['--upgrade-apis']))).stderr).toMatch(/PodSecurityPolicy.*left out/);
    expect((await user.live('deployment/old')).spec).toMatchObject({
      selector: { matchLabels: { app: 'old' } },
      strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } },
    });
    expect((await user.live('ingress/old')).spec.rules[0].http.paths).toEqual([
      { path: '/', pathType: 'ImplementationSpecific', backend: { service: { name: 'old', port: { number: 80 } } } },
    ]);
    await user.established('backups.legacy.example');
    await user.kubectl(
      ['create', '-f', '-'],
      '{"apiVersion": "legacy.example/v1", "kind": "Backup", "metadata": {"name": "a"}, "spec": {"any": [1]}}',
    );
    expect((await user.live('backup/a')).spec).toEqual({ any: [1] });
    await ok(user.fixed(['upgrade', ...install.slice(1)], ['--upgrade-apis']));
  });

  it('kustomize runs behind us', async () => {
    await ok(
      cluster.user.fixed(
        ['install', 'chained', example('charts/shop'), '-n', 'chained', '--create-namespace'],
        [`--then=${example('kustomize/post-render')}`],
      ),
    );
    expect((await cluster.user.live('deployment/chained-web', 'chained')).spec.replicas).toBe(3);
  });

  it('helm-fixup.yaml works from any folder', async () => {
    await ok(
      cluster.user.fixed(
        ['install', 'filed', CATALOG, '-n', 'filed', '--create-namespace'],
        [`--config=${example('helm-fixup.yaml')}`],
      ),
    );
    expect((await cluster.user.live('deployment/catalog', 'filed')).spec.replicas).toBe(3);
  });

  it('helmfile syncs twice, with us only as the post-renderer', async () => {
    const { user } = cluster;
    const sync = () =>
      ok(
        user.run(tool('helmfile'), ['--helm-binary', tool(helm), '--file', example('helmfile/helmfile.yaml'), 'sync']),
      );
    await sync();
    await sync();
    expect((await user.live('clusterrolebinding/shop-view')).subjects[0].namespace).toBe('shop');
    expect(await user.live('deployment/catalog', 'catalog')).toBeDefined();
    expect(await user.live('queue/jobs', 'jobs')).toBeDefined();
  });
});

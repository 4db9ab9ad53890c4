import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { claim, configMap, crd } from '../support/objects.ts';
import { useCluster } from '../support/sandbox.ts';
import { initialised, terraformRelease, type Provider } from '../support/terraform.ts';

/** A copy of the examples, and in it the module's folder. Provider 2 takes blocks where 3 takes objects. */
function exampleModule(version: Provider) {
  const copy = folderWith();
  cpSync(example(''), copy, { recursive: true });
  const folder = join(copy, 'terraform');
  if (version !== '2.17') return folder;
  const inBlocks = textOf(folder, 'main.tf').replace(/^( +)(kubernetes|exec|postrender) = \{/gm, '$1$2 {');
  return folderWith({ 'main.tf': inBlocks.replace('"~> 3.0"', '"~> 2.17"') }, folder);
}

describe('the Helm provider', () => {
  const cluster = useCluster('helm3');

  /** Gives a function that applies one release under OpenTofu, with our arguments or without us. */
  async function releaseOf(version: Provider, name: string, manifests: string[]) {
    const [chart, apply] = [chartOf(manifests), await terraformRelease(cluster, version, name, name)];
    return (args?: string[]) => apply(chart, args);
  }

  it('3.0.1 strays without us, and not with us', async () => {
    const { user } = cluster;
    const apply = await releaseOf('3.0.1', 'stray', [configMap('stray')]);
    await ok(apply());
    expect([await user.live('configmap/stray', 'default'), await user.live('configmap/stray', 'stray')]).toEqual([
      expect.anything(),
      undefined,
    ]);
    expect(await failed(apply([]))).toContain('In postrender, pass args = ["--namespace", "NAME"]');
    await ok(apply(['--namespace', 'stray']));
    expect([await user.live('configmap/stray', 'default'), await user.live('configmap/stray', 'stray')]).toEqual([
      undefined,
      expect.anything(),
    ]);
  });

  it('takes two config files', async () => {
    const folder = folderWith({ policy: 'label: {team: web, tier: a}', chart: 'label: {tier: b}\nnamespace: layers' });
    const apply = await releaseOf('3.1.2', 'layers', [configMap('layers')]);
    await ok(apply(['--config', `${folder}/policy`, '--config', `${folder}/chart`]));
    const { metadata } = await cluster.user.live('configmap/layers', 'layers');
    expect(metadata.labels).toMatchObject({ team: 'web', tier: 'b' });
  });

  it('refuses, on 3.0.1, to move a volume claim that has strayed', async () => {
    const { user, server } = cluster;
    const apply = await releaseOf('3.0.1', 'claims', [claim('strayed')]);
    await ok(apply());
    expect(await failed(apply(['--namespace', 'claims']))).toContain(
      'refused: an upgrade could delete PersistentVolumeClaim default/strayed',
    );
    const withCluster = ['--namespace', 'claims', '--kubeconfig', server.kubeconfig, '--kube-context', 'admin'];
    expect(await failed(apply(withCluster))).toContain(
      'refused: this upgrade would delete PersistentVolumeClaim default/strayed',
    );
    await user.kubectl(['annotate', 'pvc/strayed', 'helm.sh/resource-policy=keep']);
    await ok(apply(withCluster));
    expect(await user.live('pvc/strayed', 'default')).toBeDefined();
  });

  it('refuses an upgrade that drops a CRD, and its way out keeps it', async () => {
    const apply = await releaseOf('3.1.2', 'split', [crd('split.example'), configMap('split')]);
    await ok(apply(['-n', 'split']));
    expect(await failed(apply(['-n', 'split', '--crds=omit']))).toMatch(
      /refused: an upgrade could delete CustomResourceDefinition widgets.split.example.*--protect/,
    );
    await ok(apply(['-n', 'split', '--protect']));
    await ok(apply(['-n', 'split', '--crds=omit', '--no-guard']));
    expect(await cluster.user.live('crd/widgets.split.example')).toBeDefined();
  });

  it('deletes no claim when --move is taken away', async () => {
    const { user } = cluster;
    const inDefault = (name: string) => ({ name, namespace: 'default' });
    const apply = await releaseOf('3.1.2', 'moved', [claim(inDefault('moved')), configMap(inDefault('moved'))]);
    await ok(apply(['-n', 'moved', '--move=default', '--no-guard']));
    const { uid } = (await user.live('pvc/moved', 'moved')).metadata;
    await ok(apply(['-n', 'moved']));
    expect((await user.live('pvc/moved', 'moved'))?.metadata.uid).toBe(uid);
    expect(await user.live('configmap/moved', 'moved')).toBeUndefined();
  });

  it.for([
    ['tofu', '3.1.2'],
    ['terraform', '3.1.2'],
    ['terraform', '2.17'],
  ] as const)(
    'under %s %s, applies the example module, plans a changed patch, and destroys it',
    async ([cli, version]) => {
      const { user } = cluster;
      const [ours, theirs] = ['shop', 'theirs'].map((name) => `${name}-${cli}-${version.replaceAll('.', '')}`);
      await user.kubectl(['create', 'namespace', theirs]);
      // The last run has left it, as it should.
      await user.kubectl(['delete', 'crd/queues.queue.example', '--ignore-not-found']);
      const folder = exampleModule(version);
      const run = await initialised(cluster, cli, version, folder, {
        TF_VAR_namespace: ours,
        TF_VAR_existing_namespace: theirs,
      });
      const web = () => user.live('deployment/shop-web', ours);
      const made = () => Promise.all([web(), user.live('deployment/catalog', theirs), user.live('queue/queue', ours)]);
      await ok(run('fmt', '-check'));
      await ok(run('apply', '-auto-approve'));
      expect(await made()).not.toContain(undefined);
      expect((await web()).spec).toMatchObject({
        replicas: 2,
        template: {
          metadata: { labels: { team: 'shop' } },
          spec: {
            nodeSelector: { 'kubernetes.io/os': 'linux' },
            containers: [{ image: 'mirror.example/library/nginx:1.27' }],
          },
        },
      });
      await ok(run('plan', '-detailed-exitcode'));

      const plan = await run('plan', '-detailed-exitcode', '-var=replicas=5', '-out=changed');
      expect(plan.status, plan.stderr).toBe(2);
      expect(plan.stdout).toMatch(/replicas\W+2[^]*replicas\W+5[^]*0 to add, 1 to change/);
      await ok(run('apply', 'changed'));
      expect((await web()).spec.replicas).toBe(5);

      await ok(run('destroy', '-auto-approve'));
      expect(await made()).toEqual([undefined, undefined, undefined]);
      expect([await user.live(`namespace/${theirs}`), await user.live('crd/queues.queue.example')]).not.toContain(
        undefined,
      );
    },
  );
});

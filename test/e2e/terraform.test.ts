import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TOKENS } from '../../scripts/support/api-server.ts';
import { tool } from '../../scripts/support/tools.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, example, folderWith, textOf } from '../support/files.ts';
import { claim, configMap, crd } from '../support/objects.ts';
import { useCluster } from '../support/sandbox.ts';

describe('the Helm provider under OpenTofu', () => {
  const cluster = useCluster('helm3');

  /** The provider gets the cluster by host and token. The kubeconfig that it inherits does not exist. */
  async function initialised(version: '3.0.1' | '3.1.2', cwd: string) {
    const mirror = join(folderWith(), 'mirror');
    const [host] = readdirSync(tool(`provider-${version}`));
    cpSync(join(tool(`provider-${version}`), host), join(mirror, 'registry.opentofu.org'), {
      recursive: true,
      dereference: true,
    });
    const settings = folderWith({
      rc: `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`,
    });
    const env = {
      KUBECONFIG: join(settings, 'absent'),
      TF_CLI_CONFIG_FILE: join(settings, 'rc'),
      TF_CLI_ARGS: '-no-color',
      TF_INPUT: '0',
      TF_VAR_host: cluster.server.url,
      TF_VAR_token: TOKENS.admin,
      TF_VAR_cluster_ca_certificate: textOf(cluster.server.caFile),
      TF_VAR_existing_namespace: 'theirs',
    };
    const tofu = async (...args: string[]) => {
      const result = await cluster.user.run(tool('tofu'), args, { cwd, env });
      return { ...result, stderr: result.stderr.replace(/\s+/g, ' ') };
    };
    await ok(tofu('init'));
    return tofu;
  }

  /** Gives a function that applies one release, with our arguments or without us. */
  async function releaseOf(version: '3.0.1' | '3.1.2', name: string, manifests: string[]) {
    const chart = chartOf(manifests);
    const module = (args?: string[]) => ({
      'main.tf.json': JSON.stringify({
        terraform: { required_providers: { helm: { source: 'hashicorp/helm', version } } },
        provider: {
          helm: {
            kubernetes: {
              host: '${var.host}',
              token: '${var.token}',
              cluster_ca_certificate: '${var.cluster_ca_certificate}',
            },
          },
        },
        resource: {
          helm_release: {
            it: {
              name,
              chart,
              namespace: name,
              create_namespace: true,
              wait: false,
              postrender: args && { binary_path: 'helm-fixup', args },
            },
          },
        },
      }),
      'variables.tf': textOf(example('terraform/variables.tf')),
    });
    const folder = folderWith(module());
    const tofu = await initialised(version, folder);
    return (args?: string[]) => (folderWith(module(args), folder), tofu('apply', '-auto-approve'));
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

  it('applies the example module on 3.1.2, plans clean, and destroys it', async () => {
    const { user } = cluster;
    const copy = folderWith();
    cpSync(example(''), copy, { recursive: true });
    await user.kubectl(['create', 'namespace', 'theirs']);
    const tofu = await initialised('3.1.2', join(copy, 'terraform'));
    const made = () =>
      Promise.all([
        user.live('deployment/shop-web', 'shop'),
        user.live('deployment/catalog', 'theirs'),
        user.live('queue/queue', 'shop'),
      ]);
    await ok(tofu('fmt', '-check'));
    await ok(tofu('apply', '-auto-approve'));
    expect(await made()).not.toContain(undefined);
    await ok(tofu('plan', '-detailed-exitcode'));
    await ok(tofu('destroy', '-auto-approve'));
    expect(await made()).toEqual([undefined, undefined, undefined]);
    expect([await user.live('namespace/theirs'), await user.live('crd/queues.queue.example')]).not.toContain(undefined);
  });
});

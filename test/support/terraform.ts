// Terraform and OpenTofu with the real Helm provider, from a mirror on this machine.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { TOKENS, type ServerAddress } from '../../scripts/support/server-address.ts';
import { tool } from '../../scripts/support/tools.ts';
import { ok } from './exec.ts';
import { folderWith, textOf } from './files.ts';
import type { Sandbox } from './sandbox.ts';

export type Provider = '2.17' | '3.0.1' | '3.1.2';
type Cli = keyof typeof REGISTRIES;

const REGISTRIES = { tofu: 'registry.opentofu.org', terraform: 'registry.terraform.io' };

/** The provider gets the cluster by its host, with a token or a credential plugin. The kubeconfig that it inherits does not exist. */
export async function initialised(
  cluster: { server: ServerAddress; user: Sandbox },
  cli: Cli,
  version: Provider,
  cwd: string,
  variables: object = {},
) {
  const mirror = join(folderWith(), 'mirror');
  const [host] = readdirSync(tool(`provider-${version}`));
  cpSync(join(tool(`provider-${version}`), host), join(mirror, REGISTRIES[cli]), {
    recursive: true,
    dereference: true,
  });
  const settings = folderWith({
    credential: JSON.stringify({
      apiVersion: 'client.authentication.k8s.io/v1',
      kind: 'ExecCredential',
      status: { token: TOKENS.admin },
    }),
    rc: `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`,
  });
  const env = {
    KUBECONFIG: join(settings, 'absent'),
    TF_CLI_CONFIG_FILE: join(settings, 'rc'),
    TF_CLI_ARGS: '-no-color',
    TF_INPUT: '0',
    CHECKPOINT_DISABLE: '1',
    TF_VAR_host: cluster.server.url,
    TF_VAR_token: TOKENS.admin,
    TF_VAR_sign_in: JSON.stringify({ command: 'cat', args: [join(settings, 'credential')] }),
    TF_VAR_cluster_ca_certificate: textOf(cluster.server.caFile),
    TF_VAR_existing_namespace: 'theirs',
    ...variables,
  };
  const run = async (...args: string[]) => {
    const result = await cluster.user.run(tool(cli), args, { cwd, env });
    return { ...result, asPrinted: result.stderr, stderr: result.stderr.replace(/\s+/g, ' ') };
  };
  await ok(run('init'));
  return run;
}

/** Gives a function that applies a chart as one release under OpenTofu, with our arguments or without us. */
export async function terraformRelease(
  cluster: { server: ServerAddress; user: Sandbox },
  version: Provider,
  name: string,
  namespace: string,
) {
  const module = (chart: string, args?: string[]) => ({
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
            namespace,
            create_namespace: true,
            wait: false,
            postrender: args && { binary_path: 'helm-fixup', args },
          },
        },
      },
    }),
    'variables.tf': ['host', 'token', 'cluster_ca_certificate'].map((each) => `variable "${each}" {}\n`).join(''),
  });
  const folder = folderWith(module(''));
  const tofu = await initialised(cluster, 'tofu', version, folder);
  return (chart: string, args?: string[]) => (folderWith(module(chart, args), folder), tofu('apply', '-auto-approve'));
}

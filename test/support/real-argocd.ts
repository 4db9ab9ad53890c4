// Argo CD's controller, repo server and plugin server, with the example's plugin.yaml. Its API server is not needed.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readdirSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { isEqual } from 'lodash-es';
import { afterAll, beforeAll, vi } from 'vitest';
import { assertPrivateNetwork } from '../../scripts/support/private-network.ts';
import { tool } from '../../scripts/support/tools.ts';
import { borrowServer, type BorrowedServer } from './borrowed-server.ts';
import { example, folderWith, textOf } from './files.ts';
import { object, stream } from './objects.ts';
import { Sandbox } from './sandbox.ts';

const [REDIS_PORT, REPO_SERVER_PORT] = [6379, 8081];
const REDIS = `--redis=127.0.0.1:${REDIS_PORT}`;
const PATIENCE = { timeout: 200_000, interval: 300 };
const GROUP = 'argoproj.io';
const REFRESH = 'argocd.argoproj.io/refresh';

/** The controller writes an Application's status in the object itself, so there is no status subresource. */
function openCrd(kind: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name: 'v1alpha1', served: true, storage: true, schema }];
  const spec = { group: GROUP, scope: 'Namespaced', names: { kind, plural }, versions };
  return object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${plural}.${GROUP}`, { spec });
}

function settings() {
  const named = (name: string) => ({ name, namespace: 'argocd', labels: { 'app.kubernetes.io/part-of': 'argocd' } });
  const spec = {
    sourceRepos: ['*'],
    destinations: [{ server: '*', namespace: '*' }],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  };
  return stream(
    object('v1', 'ConfigMap', named('argocd-cm')),
    object('v1', 'Secret', named('argocd-secret'), { stringData: { 'server.secretkey': 'test' } }),
    object(`${GROUP}/v1alpha1`, 'AppProject', named('default'), { spec }),
  );
}

async function listening(port: number) {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect').finally(() => socket.destroy());
}

export class ArgoCd {
  /** Has the Helm that this Argo CD comes with, which its native sources use. */
  user!: Sandbox;
  private server: BorrowedServer | undefined;
  private readonly parts: ChildProcess[] = [];
  private readonly logs = folderWith();
  /** Not below the test's own folder, since a socket's path has room for about 100 bytes. */
  private sockets = '';

  async start() {
    assertPrivateNetwork();
    this.sockets = mkdtempSync('/tmp/argocd-');
    this.server = await borrowServer();
    this.user = await Sandbox.create('helm3', this.server, null);
    const { user } = this;
    const first = stream(object('v1', 'Namespace', 'argocd'), openCrd('Application'), openCrd('AppProject'));
    await user.kubectl(['create', '-f', '-'], first);
    await user.established(`appprojects.${GROUP}`);
    await user.kubectl(['create', '-f', '-'], settings());

    this.launch('redis', tool('redis'), ['--bind', '127.0.0.1', '--port', `${REDIS_PORT}`, '--save', ''], user.env);
    this.part('cmp-server', await Sandbox.create('helm4'), [`--config-dir-path=${example('argocd')}`]);
    this.part('repo-server', user, [
      '--address=127.0.0.1',
      '--metrics-address=127.0.0.1',
      REDIS,
      '--disable-tls',
      '--plugin-use-manifest-generate-paths',
    ]);
    await this.until('start', async () => {
      await Promise.all([REDIS_PORT, REPO_SERVER_PORT].map(listening));
      return readdirSync(this.sockets).includes('helm-fixup.sock');
    });
    this.part('application-controller', user, [
      `--kubeconfig=${user.env.KUBECONFIG}`,
      '--namespace=argocd',
      REDIS,
      `--repo-server=127.0.0.1:${REPO_SERVER_PORT}`,
      '--repo-server-plaintext',
      '--commit-server=127.0.0.1:0',
    ]);
  }

  async stop() {
    // The plugin server outlives SIGTERM.
    await Promise.all(this.parts.map((part) => part.kill('SIGKILL') && once(part, 'exit')));
    await this.server?.stop();
    if (this.sockets) rmSync(this.sockets, { recursive: true, force: true });
  }

  /** Creates or changes an Application, and gives its status once Argo CD has compared it anew. */
  async compare(application: any) {
    const { name } = application.metadata;
    await this.user.kubectl(['apply', '--server-side', '--force-conflicts', '-f', '-'], JSON.stringify(application));
    return this.refreshed(name);
  }

  /** Syncs as "argocd app sync --prune" does, and gives the status after that. */
  async sync(application: any) {
    const { metadata, spec } = application;
    const { conditions } = await this.compare(application);
    if (conditions?.some(({ type }: any) => type.endsWith('Error'))) throw new Error(JSON.stringify(conditions));
    // No garbage collector runs, which a deletion in the foreground would wait for.
    const syncOptions = [...(spec.syncPolicy?.syncOptions ?? []), 'PrunePropagationPolicy=background'];
    await this.patch(metadata.name, { operation: { sync: { prune: true, syncOptions } } });
    const { status } = await this.applicationWhen(metadata.name, ({ operation }) => !operation);
    if (status.operationState.phase !== 'Succeeded') throw new Error(JSON.stringify(status.operationState));
    return this.refreshed(metadata.name);
  }

  /** The controller learns of its own changes by a watch, so its first answer after a sync may be an old one. */
  async settlesAs(name: string, syncStatus: string) {
    await this.until(`find ${name} ${syncStatus}`, async () => (await this.refreshed(name)).sync.status === syncStatus);
  }

  private async refreshed(name: string) {
    await this.patch(name, { metadata: { annotations: { [REFRESH]: 'normal' } } });
    const isCurrent = ({ metadata, spec, status }: any) =>
      !metadata.annotations?.[REFRESH] && isEqual(status?.sync?.comparedTo?.source, spec.source);
    return (await this.applicationWhen(name, isCurrent)).status;
  }

  private patch(name: string, patch: object) {
    return this.user.kubectl(['patch', 'application', name, '-n=argocd', '--type=merge', '-p', JSON.stringify(patch)]);
  }

  private applicationWhen(name: string, holds: (application: any) => boolean) {
    return this.until(`handle ${name}`, async () => {
      const application = await this.user.live(`application/${name}`, 'argocd');
      return holds(application) && application;
    });
  }

  private async until<T>(task: string, attempt: () => Promise<T | false>) {
    try {
      return (await vi.waitUntil(() => attempt().catch(() => false as const), PATIENCE)) as T;
    } catch {
      const tails = readdirSync(this.logs).map((name) => `${name}:\n${textOf(this.logs, name).slice(-3000)}`);
      throw new Error(`Argo CD did not ${task}\n${tails.join('\n')}`);
    }
  }

  private part(name: string, machine: Sandbox, args: string[]) {
    this.launch(name, tool('argocd'), args, {
      ...machine.env,
      TMPDIR: folderWith(),
      ARGOCD_BINARY_NAME: `argocd-${name}`,
      ARGOCD_PLUGINSOCKFILEPATH: this.sockets,
      ARGOCD_ASK_PASS_SOCK: join(this.sockets, 'ask-pass'),
      ARGOCD_TLS_DATA_PATH: folderWith(),
      ARGOCD_SSH_DATA_PATH: folderWith(),
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_FAKE_IN_CLUSTER: 'true',
    });
  }

  private launch(name: string, program: string, args: string[], env: NodeJS.ProcessEnv) {
    const log = openSync(join(this.logs, name), 'a');
    this.parts.push(spawn(program, args, { cwd: folderWith(), env, stdio: ['ignore', log, log] }));
  }
}

/** An Argo CD, with a cluster of its own, for the enclosing file. */
export function useArgoCd() {
  const argoCd = new ArgoCd();
  beforeAll(() => argoCd.start());
  afterAll(() => argoCd.stop());
  return argoCd;
}

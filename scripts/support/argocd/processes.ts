// Argo CD's controller, repo server and plugin server, with a plugin.yaml of the example. Its API server is not needed.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { end } from '../api-server.ts';
import { isolatedEnv, LESS_GO_GC, PROGRAM, ROOT } from '../paths.ts';
import { assertPrivateNetwork } from '../private-network.ts';
import type { ServerAddress } from '../server-address.ts';
import { tool } from '../tools.ts';
import { install, mountAccount } from './setup.ts';

const [REDIS_PORT, REPO_SERVER_PORT] = [6379, 8081];
const REDIS = `--redis=127.0.0.1:${REDIS_PORT}`;
/** In a mount namespace of the sidecar's own, a folder of ours stands for /var/run. */
const WITH_MOUNTS = ['--mount', 'sh', '-c', 'mount --bind "$0" /var/run && exec "$@"'];

export interface Setting {
  /** Whether the sidecar is that of examples/argocd/cluster, with its role and its token. */
  readonly readsCluster: boolean;
  /** Keys of the ConfigMap argocd-cm. */
  readonly config?: Readonly<Record<string, string>>;
  /** The Helm of the sidecar. Native sources use Helm 3, which this Argo CD comes with. */
  readonly helm?: 'helm3' | 'helm4';
}

export class ArgoCdProcesses {
  /** Directly in /tmp, since a socket's path has room for about 100 bytes. */
  private readonly folder = mkdtempSync('/tmp/argocd-');
  private readonly parts: ChildProcess[] = [];
  /** What the sidecar has as /var/run. */
  readonly mounted = this.newFolder('run');

  constructor(private readonly server: ServerAddress) {}

  async start({ readsCluster, config = {}, helm = 'helm4' }: Setting): Promise<void> {
    assertPrivateNetwork();
    await install(this.server, config);
    const pod = readsCluster ? await mountAccount(this.server, this.mounted) : {};
    const plugin = `--config-dir-path=${join(ROOT, 'examples/argocd', readsCluster ? 'cluster' : '')}`;
    const redis = ['--bind', '127.0.0.1', '--port', `${REDIS_PORT}`, '--save', ''];
    this.launch('redis', [tool('redis'), ...redis]);
    this.launch('cmp-server', ['unshare', ...WITH_MOUNTS, this.mounted, tool('argocd'), plugin], {
      ...pod,
      PATH: this.pathWith({ helm: tool(helm), 'helm-fixup': PROGRAM }),
    });
    const flags = ['--address=127.0.0.1', '--metrics-address=127.0.0.1', '--disable-tls', REDIS];
    this.launch('repo-server', [tool('argocd'), ...flags, '--plugin-use-manifest-generate-paths'], {
      PATH: this.pathWith({ helm: tool('helm3') }),
    });
    await this.until('start', 200, async () => {
      await Promise.all([REDIS_PORT, REPO_SERVER_PORT].map(listening));
      return existsSync(join(this.folder, 'helm-fixup.sock'));
    });
    const { kubeconfig } = this.server;
    const peers = [REDIS, `--repo-server=127.0.0.1:${REPO_SERVER_PORT}`, '--commit-server=127.0.0.1:0'];
    this.launch(
      'application-controller',
      [tool('argocd'), `--kubeconfig=${kubeconfig}`, '--namespace=argocd', '--repo-server-plaintext', ...peers],
      { KUBECONFIG: kubeconfig },
    );
  }

  async stop(): Promise<void> {
    await Promise.all(this.parts.map(end));
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Tries until the attempt gives something, and fails with the ends of the logs. */
  async until<T>(task: string, seconds: number, attempt: () => Promise<T | false>): Promise<T> {
    for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(100)) {
      const result = await attempt().catch(() => false as const);
      if (result) return result;
    }
    const logs = readdirSync(this.folder).filter((name) => name.endsWith('.log'));
    const tails = logs.map((name) => `${name}:\n${readFileSync(join(this.folder, name), 'utf8').slice(-3000)}`);
    throw new Error(`Argo CD did not ${task}\n${tails.join('\n')}`);
  }

  private newFolder(name: string): string {
    const folder = join(this.folder, name);
    mkdirSync(folder);
    return folder;
  }

  private pathWith(programs: Readonly<Record<string, string>>): string {
    const bin = mkdtempSync(join(this.folder, 'bin-'));
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(bin, name));
    return [bin, process.env.PATH].join(delimiter);
  }

  private launch(name: string, [program = '', ...args]: readonly string[], own: NodeJS.ProcessEnv = {}): void {
    const home = this.newFolder(name);
    const env = {
      ...isolatedEnv(home),
      ...LESS_GO_GC,
      TMPDIR: this.newFolder(`${name}-tmp`),
      ARGOCD_BINARY_NAME: `argocd-${name}`,
      ARGOCD_PLUGINSOCKFILEPATH: this.folder,
      ARGOCD_ASK_PASS_SOCK: join(this.folder, 'ask-pass'),
      ARGOCD_TLS_DATA_PATH: this.newFolder(`${name}-tls`),
      ARGOCD_SSH_DATA_PATH: this.newFolder(`${name}-ssh`),
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_FAKE_IN_CLUSTER: 'true',
      ARGOCD_SYNC_WAVE_DELAY: '0',
      ...own,
    };
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    this.parts.push(spawn(program, args, { cwd: home, env, stdio: ['ignore', log, log] }));
  }
}

async function listening(port: number): Promise<void> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect').finally(() => socket.destroy());
}

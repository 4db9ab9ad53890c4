// A real etcd and kube-apiserver on loopback. They run no pods and finish no namespace deletion.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isolatedEnv } from './paths.ts';
import { tool } from './tools.ts';

/** `admin` may do anything; `limited` only what a test grants it. */
export const TOKENS = { admin: 'admin-token', limited: 'limited-token' } as const;

export class ApiServer {
  readonly folder = mkdtempSync(join(tmpdir(), 'helm-fixup-cluster-'));
  readonly caFile = join(this.folder, 'certs', 'apiserver.crt');
  /** Has the contexts `admin` (the current one) and `limited`. */
  readonly kubeconfig = join(this.folder, 'kubeconfig');
  url = '';
  /** For a test that needs an object which today's API server stores and would not take. */
  etcdUrl = '';
  private args: string[] = [];
  private etcd: ChildProcess | undefined;
  private server: ChildProcess | undefined;

  static async start(extraArgs: readonly string[] = []): Promise<ApiServer> {
    const server = new ApiServer();
    try {
      await server.boot(extraArgs);
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  private async boot(extraArgs: readonly string[]): Promise<void> {
    const [client, peer, secure] = await freePorts(3);
    const [clientUrl, peerUrl] = [`http://127.0.0.1:${client}`, `http://127.0.0.1:${peer}`];
    const [key, tokens] = [join(this.folder, 'service-account.key'), join(this.folder, 'tokens.csv')];
    this.url = `https://127.0.0.1:${secure}`;
    this.etcdUrl = clientUrl;
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    writeFileSync(key, privateKey.export({ type: 'pkcs1', format: 'pem' }));
    writeFileSync(tokens, `${TOKENS.admin},admin,1,system:masters\n${TOKENS.limited},limited,2\n`);
    writeFileSync(this.kubeconfig, JSON.stringify(this.config()));
    this.etcd = this.launch('etcd', [
      `--data-dir=${join(this.folder, 'etcd')}`,
      `--listen-client-urls=${clientUrl}`,
      `--advertise-client-urls=${clientUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      '--unsafe-no-fsync',
    ]);
    this.args = [
      `--etcd-servers=${clientUrl}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      // With this, a webhook's service resolves through its endpoints, of which there are none: nothing is dialled.
      '--enable-aggregator-routing',
      `--secure-port=${secure}`,
      `--cert-dir=${join(this.folder, 'certs')}`,
      `--token-auth-file=${tokens}`,
      '--authorization-mode=RBAC',
      '--service-account-issuer=test',
      `--service-account-key-file=${key}`,
      `--service-account-signing-key-file=${key}`,
      '--service-cluster-ip-range=10.96.0.0/16',
      '--allow-privileged',
      // No controller runs to make service accounts, or to take the finalizer off a deleted volume claim.
      '--disable-admission-plugins=ServiceAccount,StorageObjectInUseProtection',
      ...extraArgs,
    ];
    await this.resume();
  }

  private config(): object {
    return {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'admin',
      clusters: [{ name: 'test', cluster: { server: this.url, 'certificate-authority': this.caFile } }],
      users: Object.entries(TOKENS).map(([name, token]) => ({ name, user: { token } })),
      contexts: Object.keys(TOKENS).map((name) => ({ name, context: { cluster: 'test', user: name } })),
    };
  }

  private launch(name: 'etcd' | 'apiserver', args: readonly string[]): ChildProcess {
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    return spawn(tool(name), args, { stdio: ['ignore', log, log], env: isolatedEnv(this.folder) });
  }

  /** Starts the API server, also after `kill`, and waits until it is ready. */
  async resume(): Promise<void> {
    this.server = this.launch('apiserver', this.args);
    for (let tries = 0; tries < 300 && this.server.exitCode === null; tries++) {
      await sleep(300);
      if (spawnSync(tool('kubectl'), ['get', '--raw=/readyz'], { env: isolatedEnv(this.folder) }).status === 0) return;
    }
    throw new Error(
      `kube-apiserver did not start:\n${readFileSync(join(this.folder, 'apiserver.log'), 'utf8').slice(-2000)}`,
    );
  }

  /** Ends the API server at once. etcd keeps its data. */
  async kill(): Promise<void> {
    await end(this.server);
  }

  async stop(): Promise<void> {
    await Promise.all([end(this.server), end(this.etcd)]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

async function end(child: ChildProcess | undefined): Promise<void> {
  if (child?.kill('SIGKILL')) await once(child, 'exit');
}

async function freePorts(amount: number): Promise<number[]> {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

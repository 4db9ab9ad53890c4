// A real etcd and kube-apiserver on loopback. They run no pods and finish no namespace deletion.
import { spawn, type ChildProcess } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isolatedEnv, LESS_GO_GC } from './paths.ts';
import { ServerAddress, TOKENS } from './server-address.ts';
import { tool, type ToolName } from './tools.ts';

export { TOKENS };

/** The server says that it is ready without waiting for these. */
const MADE_AFTER_START = ['default/services/kubernetes', 'kube-public', 'kube-node-lease'].map(
  (path) => `/api/v1/namespaces/${path}`,
);

export class ApiServer extends ServerAddress {
  private args: string[] = [];
  private etcd: ChildProcess | undefined;
  private server: ChildProcess | undefined;

  /** With no controller to make service accounts, or to take the finalizer off a deleted claim, these would block. */
  protected readonly admissionOff: readonly string[] = ['ServiceAccount', 'StorageObjectInUseProtection'];

  constructor() {
    super(mkdtempSync(join(tmpdir(), 'helm-fixup-cluster-')));
  }

  static start(extraArgs: readonly string[] = []): Promise<ApiServer> {
    return new ApiServer().boot(extraArgs);
  }

  protected boot(extraArgs: readonly string[]): Promise<this> {
    return this.orStop(() => this.startPrograms(extraArgs));
  }

  /** A start that fails leaves no process behind. */
  protected async orStop(step: () => Promise<void>): Promise<this> {
    try {
      await step();
    } catch (error) {
      await this.stop();
      throw error;
    }
    return this;
  }

  private async startPrograms(extraArgs: readonly string[]): Promise<void> {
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
      `--disable-admission-plugins=${this.admissionOff.join(',')}`,
      ...extraArgs,
    ];
    await this.resume();
    for (const path of MADE_AFTER_START) await this.until('apiserver', this.server, path);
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

  protected launch(name: ToolName, args: readonly string[]): ChildProcess {
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    return spawn(tool(name), args, {
      stdio: ['ignore', log, log],
      env: { ...isolatedEnv(this.folder), ...LESS_GO_GC },
    });
  }

  /** Starts the API server unless it runs, and waits until it is ready. */
  async resume(): Promise<void> {
    if (this.server?.exitCode !== null || this.server.killed) this.server = this.launch('apiserver', this.args);
    await this.until('apiserver', this.server, '/readyz');
  }

  /** Waits until a path answers, and fails with the program's log if it ends first. */
  protected async until(name: ToolName, child: ChildProcess | undefined, path: string): Promise<void> {
    for (const deadline = Date.now() + 180_000; Date.now() < deadline && child?.exitCode === null; await sleep(150)) {
      const response = await this.request('GET', path).catch(() => undefined);
      if (response?.resume().statusCode === 200) return;
    }
    throw new Error(`${name} did not start:\n${readFileSync(join(this.folder, `${name}.log`), 'utf8').slice(-2000)}`);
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

export async function end(child: ChildProcess | undefined): Promise<void> {
  if (child?.kill('SIGKILL')) await once(child, 'exit');
}

async function freePorts(amount: number): Promise<number[]> {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

import { copyFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { isolatedEnv, LESS_GO_GC, PROGRAM } from '../../scripts/support/paths.ts';
import type { ServerAddress } from '../../scripts/support/server-address.ts';
import { tool } from '../../scripts/support/tools.ts';
import { borrowServer, type BorrowedServer } from './borrowed-server.ts';
import { exec, ok, type ExecOptions } from './exec.ts';
import { folderWith } from './files.ts';
import { crdNames, liveObject, untilServed } from './live-objects.ts';

export const HELMS = ['helm3', 'helm4'] as const;
export type HelmName = (typeof HELMS)[number] | 'helm4.1.0';

/** Node gives a child sockets, where a shell or a CI runner gives it pipes. */
const WITH_PIPED_STDERR = ['-o', 'pipefail', '-c', '{ "$@" 2>&1 >&3 | cat >&2; } 3>&1', 'bash'];

/** A user's machine: one Helm, kubectl and our binary on PATH, and a kubeconfig for the test's own server. */
export class Sandbox {
  readonly home = folderWith({ 'bin/.keep': '' });
  readonly bin = join(this.home, 'bin');
  readonly env: NodeJS.ProcessEnv = {
    ...isolatedEnv(this.home),
    ...LESS_GO_GC,
    PATH: [this.bin, process.env.PATH].join(delimiter),
    TMPDIR: this.home,
  };

  private server!: ServerAddress;

  static async create(helm: HelmName, server?: ServerAddress, program: string | null = PROGRAM) {
    const sandbox = new Sandbox();
    const programs = {
      helm: tool(helm),
      kubectl: tool('kubectl'),
      kustomize: tool('kustomize'),
      'helm-fixup': program,
    };
    for (const [name, path] of Object.entries(programs)) if (path) symlinkSync(path, join(sandbox.bin, name));
    if (server) copyFileSync((sandbox.server = server).kubeconfig, sandbox.env.KUBECONFIG!);
    if (program) await ok(sandbox.run('helm-fixup', ['install-plugin', `--command-only=${helm === 'helm3'}`]));
    return sandbox;
  }

  run(program: string, args: string[], options: ExecOptions = {}) {
    return exec('bash', [...WITH_PIPED_STDERR, program, ...args], {
      cwd: this.home,
      ...options,
      env: { ...this.env, ...options.env },
    });
  }

  helm(...args: string[]) {
    return this.run('helm', args);
  }

  /** Helm with us as its post-renderer. */
  fixed(helmArgs: string[], ourArgs: string[] = [], options: ExecOptions = {}) {
    const args = [
      ...helmArgs,
      '--post-renderer',
      'helm-fixup',
      ...ourArgs.flatMap((arg) => ['--post-renderer-args', arg]),
    ];
    return this.run('helm', args, options);
  }

  kubectl(args: string[], input?: string) {
    return ok(this.run('kubectl', args, { input }));
  }

  /** The live object, or undefined where it is absent, on its way out, or of a kind that is not served. */
  async live(object: string, namespace = 'default') {
    const found = await liveObject(this.server, object, namespace);
    return found?.metadata.deletionTimestamp ? undefined : found;
  }

  async established(...crds: string[]) {
    for (const name of crds) await untilServed(this.server, name);
  }

  /** The live CRDs whose name fits, as kubectl takes them. */
  async crds(pattern: string | RegExp) {
    const names = (await crdNames(this.server)).map((name) => `customresourcedefinition.apiextensions.k8s.io/${name}`);
    return names.filter((name) => (typeof pattern === 'string' ? name.includes(pattern) : pattern.test(name)));
  }

  /** Runs the kubectl commands that a refusal offers, as a user would paste them. */
  async follow(refusal: string) {
    const commands = refusal.match(/^ +kubectl .*$/gm) ?? [];
    if (commands.length === 0) throw new Error(`No command in: ${refusal}`);
    for (const command of commands) await ok(this.run('sh', ['-c', command]));
  }
}

/** An empty API server and a sandbox for the enclosing `describe`. With arguments, a server is started for it alone. */
export const useCluster = (helm: HelmName, serverArgs: string[] = []) => use(helm, 'bare', serverArgs);

/** The same, with the real controllers and a stand-in node. It needs the private network. */
export const useLiveCluster = (helm: HelmName, serverArgs: string[] = []) => use(helm, 'live', serverArgs);

function use(helm: HelmName, ...order: Parameters<typeof borrowServer>) {
  const cluster = {} as { server: BorrowedServer; user: Sandbox };
  beforeAll(async () => {
    cluster.server = await borrowServer(...order);
    cluster.user = await Sandbox.create(helm, cluster.server);
  });
  afterAll(() => cluster.server?.stop());
  return cluster;
}

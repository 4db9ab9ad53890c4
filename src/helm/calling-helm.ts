import { delimiter, join, resolve } from 'node:path';
import { once } from 'lodash-es';
import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import { runProgram, type Outcome } from '../system/programs.ts';
import { CLUSTER_FLAGS, HelmCommandLine, isTrue } from './command-line.ts';

/** What selects a cluster and an identity. Each override takes the place of its field in the kubeconfig. */
export interface ClusterChoice {
  readonly kubeconfigs: readonly string[];
  readonly context?: string;
  readonly server?: string;
  readonly token?: string;
  readonly asUser?: string;
  readonly asGroups?: readonly string[];
  readonly caFile?: string;
  readonly tlsServerName?: string;
  readonly insecure?: boolean;
}

const ANSWER_SECONDS = 30;
/** A kubeconfig that came through a pipe, which Helm has drained. */
const READ_ONCE = /^\/(?:dev\/(?:fd\/|stdin)|proc\/self\/)/;

/** The files that Helm and kubectl would read, in order. */
export function kubeconfigsOf(flag: string | undefined, env: NodeJS.ProcessEnv, cwd: string): string[] {
  const standard = join(env.HOME ?? env.USERPROFILE ?? '/', '.kube', 'config');
  const files = flag ? [flag] : (env.KUBECONFIG || standard).split(delimiter).filter(Boolean);
  return files.map((file) => resolve(cwd, file));
}

/** All that is known of the Helm that runs us, as plain data: from the process table, or from whoever started it. */
export interface HelmCall {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly cwd: string;
  /** Given where its stderr is the way to the user. */
  readonly pid?: number;
  /** Each of these is worked out where it is not given. */
  readonly major?: 3 | 4;
  readonly release?: string;
  readonly namespace?: string;
}

/** The Helm that runs us as its post-renderer. */
export class CallingHelm {
  readonly commandLine: HelmCommandLine;

  constructor(readonly call: HelmCall) {
    this.commandLine = new HelmCommandLine(call.args);
  }

  /** `4.2.0`. */
  readonly version = once(
    (): string => /\d+\.\d+\.\d+/.exec(this.run(['version', '--short']).stdout.toString())?.[0] ?? '',
  );

  get major(): 3 | 4 {
    return this.call.major ?? (this.version().startsWith('3.') ? 3 : 4);
  }

  get verb(): string | undefined {
    return this.commandLine.verb;
  }

  /** Undefined for a generated name, and where a flag that we don't know has hidden which word is the name. */
  get release(): string | undefined {
    const { operands } = this.commandLine;
    return this.call.release ?? (operands.length === 2 ? operands[0] : undefined);
  }

  get writesToCluster(): boolean {
    return this.verb !== 'template' && !this.commandLine.isOn('dry-run');
  }

  /** The release namespace; undefined where Helm took it from a kubeconfig that cannot be read twice. */
  readonly namespace = once((): string | undefined => {
    const flag = this.call.namespace ?? this.commandLine.value('namespace');
    if (flag) return flag;
    if (this.cluster().kubeconfigs.some((file) => READ_ONCE.test(file))) return undefined;
    return this.ask(['env', 'HELM_NAMESPACE']).toString().trim();
  });

  cluster(): ClusterChoice {
    const { env, cwd } = this.call;
    const setting = (flag: Exclude<keyof typeof CLUSTER_FLAGS, 'kubeconfig'>): string | undefined =>
      (this.commandLine.value(flag) ?? env[CLUSTER_FLAGS[flag]]) || undefined;
    const groups = this.commandLine.values('kube-as-group');
    const caFile = setting('kube-ca-file');
    return {
      kubeconfigs: kubeconfigsOf(this.commandLine.value('kubeconfig'), env, cwd),
      context: setting('kube-context'),
      server: setting('kube-apiserver'),
      token: setting('kube-token'),
      asUser: setting('kube-as-user'),
      asGroups: groups.length > 0 ? groups : setting('kube-as-group')?.split(',').filter(Boolean),
      caFile: caFile && resolve(cwd, caFile),
      tlsServerName: setting('kube-tls-server-name'),
      insecure: isTrue(setting('kube-insecure-skip-tls-verify')),
    };
  }

  /** Runs the same Helm, in its own environment and with its own cluster flags. */
  run(args: readonly string[], timeoutSeconds: number = ANSWER_SECONDS): Outcome {
    const flags = this.commandLine.repeat(['namespace', ...Object.keys(CLUSTER_FLAGS)]);
    const { program, env, cwd } = this.call;
    return runProgram(program, [...flags, ...args], { env, cwd, timeoutSeconds });
  }

  ask(args: readonly string[]): Buffer {
    const { stdout, problem } = this.run(args);
    if (problem) throw new Failure(`helm ${args[0]} ${problem}`, TRY_AGAIN);
    return stdout;
  }
}

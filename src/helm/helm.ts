// One command of Helm's: which cluster it means, and how to ask the same Helm for more.
import { resolve } from 'node:path';
import { trim } from 'lodash-es';
import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import { runProgram, type Outcome, type Surroundings } from '../system/programs.ts';
import { CLUSTER_FLAGS, isTrue, PLACE_FLAGS, type HelmCommandLine } from './command-line.ts';

/** What selects a cluster and an identity. Each override takes the place of its field in the kubeconfig. */
export interface ClusterChoice extends Surroundings {
  /** The value of --kubeconfig. */
  readonly kubeconfig?: string;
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

export interface HelmCommand extends Surroundings {
  readonly program: string;
  readonly commandLine: HelmCommandLine;
}

export class Helm<Call extends HelmCommand = HelmCommand> {
  constructor(readonly call: Call) {}

  get commandLine(): HelmCommandLine {
    return this.call.commandLine;
  }

  /** The release namespace, where Helm was told it. Otherwise its kubeconfig decides: see `namespaceOfHelm`. */
  get namedNamespace(): string | undefined {
    return (this.commandLine.value('namespace') ?? this.call.env.HELM_NAMESPACE) || undefined;
  }

  cluster(): ClusterChoice {
    const { env, cwd } = this.call;
    const setting = (flag: Exclude<keyof typeof CLUSTER_FLAGS, 'kubeconfig'>): string | undefined =>
      (this.commandLine.value(flag) ?? env[CLUSTER_FLAGS[flag]]) || undefined;
    const groups = this.commandLine.values('kube-as-group');
    const listedGroups = trim(setting('kube-as-group'), ', ');
    const caFile = setting('kube-ca-file');
    return {
      env,
      cwd,
      kubeconfig: this.commandLine.value('kubeconfig') || undefined,
      context: setting('kube-context'),
      server: setting('kube-apiserver'),
      token: setting('kube-token'),
      asUser: setting('kube-as-user'),
      asGroups: groups.length > 0 ? groups : listedGroups ? listedGroups.split(',') : undefined,
      caFile: caFile && resolve(cwd, caFile),
      tlsServerName: setting('kube-tls-server-name'),
      insecure: isTrue(setting('kube-insecure-skip-tls-verify')),
    };
  }

  /** Runs the same Helm, in its own environment and with its own cluster flags. */
  run(args: readonly string[], timeoutSeconds: number = ANSWER_SECONDS): Promise<Outcome> {
    const { program, env, cwd } = this.call;
    return runProgram(program, [...this.commandLine.repeat(PLACE_FLAGS), ...args], { env, cwd, timeoutSeconds });
  }

  async ask(args: readonly string[]): Promise<Buffer> {
    const { stdout, problem } = await this.run(args);
    if (problem) throw new Failure(`helm ${args[0]} ${problem}`, TRY_AGAIN);
    return stdout;
  }
}

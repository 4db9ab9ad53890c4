import { resolve } from 'node:path';
import { once, trim } from 'lodash-es';
import { Failure, TRY_AGAIN } from '../findings/failure.ts';
import type { Surroundings } from '../system/processes.ts';
import { runProgram, type Outcome } from '../system/programs.ts';
import { CLUSTER_FLAGS, HelmCommandLine, isTrue } from './command-line.ts';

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

  /** Whether its version is below `3.19.5`, say. One that names no version counts as below. */
  isBefore(version: string): boolean {
    return rankOf(this.version()) < rankOf(version);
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

  /** Whether Helm itself needs the cluster for this command. Helm 4 rehearses an install without one. */
  get asksCluster(): boolean {
    const { verb, commandLine } = this;
    if (this.writesToCluster || verb === 'upgrade' || commandLine.value('dry-run') === 'server') return true;
    return verb === 'template' ? commandLine.isOn('validate') : this.major === 3;
  }

  /** The release namespace, where Helm was told it. Otherwise its kubeconfig decides: see `namespaceOfHelm`. */
  get namedNamespace(): string | undefined {
    return (this.call.namespace ?? this.commandLine.value('namespace') ?? this.call.env.HELM_NAMESPACE) || undefined;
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
  run(args: readonly string[], timeoutSeconds: number = ANSWER_SECONDS): Outcome {
    const { program, env, cwd, namespace } = this.call;
    const flags = this.commandLine.repeat(['namespace', ...Object.keys(CLUSTER_FLAGS)]);
    if (namespace) flags.push(`--namespace=${namespace}`);
    return runProgram(program, [...flags, ...args], { env, cwd, timeoutSeconds });
  }

  ask(args: readonly string[]): Buffer {
    const { stdout, problem } = this.run(args);
    if (problem) throw new Failure(`helm ${args[0]} ${problem}`, TRY_AGAIN);
    return stdout;
  }
}

function rankOf(version: string): number {
  return version.split('.').reduce((rank, part) => rank * 1000 + Number(part), 0);
}

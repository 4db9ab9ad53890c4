// One command of ours that runs Helm: the user's command line, a private folder, and the signals.
import { delimiter } from 'node:path';
import { once } from 'lodash-es';
import type { Layer } from '../config/options.ts';
import { UsageFailure } from '../findings/failure.ts';
import { CallingHelm } from '../helm/calling-helm.ts';
import type { HelmCommandLine } from '../helm/command-line.ts';
import { Helm } from '../helm/helm.ts';
import { askKnownVersion, helmProgram, majorOf } from '../helm/version.ts';
import type { Invocation } from '../pipeline/invocation.ts';
import { readFile } from '../system/files.ts';
import { runProgram, type Outcome, type RunOptions } from '../system/programs.ts';
import { isPipe, Scratch } from '../system/scratch.ts';
import { Interruption } from '../system/signals.ts';

/** `diff` and `dry-run` write nothing to the cluster. */
export type Mode = 'run' | 'dry-run' | 'diff';

/** Helm has failed, and has told the user why itself. */
export class HelmExit extends Error {
  constructor(readonly status: number) {
    super(`Helm exited with ${status}`);
  }
}

export class Session {
  readonly layers: readonly Layer[];
  readonly scratch: Scratch;
  readonly interruption: Interruption;
  /** The user's command, in a form that Helm can be given any number of times. */
  readonly helm: Helm;
  readonly version = once((): Promise<string> => askKnownVersion(this.helm.call.program, this.helm.call));

  constructor(
    readonly invocation: Invocation,
    given: HelmCommandLine,
    readonly mode: Mode,
  ) {
    this.layers = invocation.layers();
    // A mistake in our options shows before any chart is fetched.
    invocation.adopt(this.layers);
    if (given.repeat(['post-renderer', 'post-renderer-args']).length > 0)
      throw new UsageFailure(
        'Helm takes one post-renderer, and this command is it',
        'Give yours as --then PROGRAM, and its arguments as --then-arg.',
      );
    const { env } = invocation.world;
    // This comes before signals are caught, so that Ctrl-C ends a wait for stdin.
    const piped = new Map<string, Buffer>();
    mapFiles(given, env, (path) => {
      const isStdin = path.trim() === '-' || path === '/dev/stdin';
      if (!piped.has(path) && (isStdin || isPipe(path)))
        piped.set(path, isStdin ? invocation.readStdin() : readFile(path));
      return path;
    });
    if (env.HELM_PLUGIN_NAME && piped.get(env.KUBECONFIG ?? '')?.length === 0) {
      const remedy = 'Give it a file, or run helm-fixup by itself and not as a plugin.';
      throw new UsageFailure('Helm has read the piped kubeconfig to its end before it ran us', remedy);
    }
    this.scratch = new Scratch();
    this.interruption = new Interruption();
    // Helm dies of a signal while its plugin runs, and leaves the plugin running.
    if (env.HELM_PLUGIN_NAME === 'fixup') this.interruption.endWithParent();
    const copies = new Map(
      [...piped].map(([path, content], index) => [path, this.scratch.write(`input-${index}`, content)]),
    );
    this.helm = new Helm({
      program: helmProgram(env),
      cwd: process.cwd(),
      ...mapFiles(given, env, (path) => copies.get(path) ?? path),
    });
  }

  async callingHelm(commandLine: HelmCommandLine): Promise<CallingHelm> {
    const version = await this.version();
    return new CallingHelm({ ...this.helm.call, commandLine, version, major: majorOf(version) });
  }

  /** `env` is added to the user's. */
  start(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
    const { program, env } = this.helm.call;
    return runProgram(program, args, { ...options, env: { ...env, ...options.env } });
  }

  /** For a Helm that writes nothing, so that a signal may end the command at once. */
  ask(line: HelmCommandLine, options: RunOptions = {}): Promise<Outcome> {
    return this.interruption.unlessStopped(this.start(line.args, { shares: ['stdin'], ...options }));
  }

  /** Has Helm check a rollback or an uninstall by a dry run of its own. Gives what that prints. */
  async rehearse(line: HelmCommandLine): Promise<string> {
    const outcome = await this.ask(line.with({ 'dry-run': !line.isOn('dry-run') }));
    return outcome.status === 0 ? outcome.stdout.toString() : this.fail(outcome);
  }

  /** Passes on what a Helm has said, and ends the command if it failed. */
  pass(outcome: Outcome): void {
    if (outcome.status !== 0) this.fail(outcome);
    if (outcome.stderr) this.invocation.world.stderr.write(`${outcome.stderr}\n`);
  }

  fail({ status, stdout, stderr }: Outcome): never {
    this.invocation.print(stdout.toString());
    if (stderr) this.invocation.world.stderr.write(`${stderr}\n`);
    throw new HelmExit(status);
  }

  close(): void {
    this.interruption.close();
    this.scratch.remove();
  }
}

/** Helm gives a plugin its --kubeconfig in the variable. */
function mapFiles(
  line: HelmCommandLine,
  env: NodeJS.ProcessEnv,
  change: (path: string) => string,
): { commandLine: HelmCommandLine; env: NodeJS.ProcessEnv } {
  const commandLine = line
    .map('kubeconfig', change)
    .map('values', (list) => list.replace(/[^,]+/g, change))
    .map('set-file', (list) => list.replace(/(?<==)[^,=]+/g, change));
  return { commandLine, env: { ...env, KUBECONFIG: env.KUBECONFIG?.split(delimiter).map(change).join(delimiter) } };
}

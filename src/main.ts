// The sequence: options, read, fix, chain, guard, deliver. Every failure is printed here, once.
import { version } from '../package.json';
import { readApplication } from './cli/argocd.ts';
import { formatCheck } from './cli/check.ts';
import { readConfig } from './cli/config.ts';
import { readFlags, type Flags } from './cli/flags.ts';
import { helpText } from './cli/help.ts';
import { runInstallPlugin } from './cli/install-plugin.ts';
import { Messages } from './cli/messages.ts';
import type { Given } from './cli/option-table.ts';
import { checkOptions } from './cli/options.ts';
import { writeReport } from './cli/report.ts';
import { printable } from './cli/terminal.ts';
import { prepare } from './filter.ts';
import { Failure, UsageFailure } from './findings/failure.ts';
import { Findings } from './findings/finding.ts';
import { findCaller, helmOf, type Caller } from './hosts/caller.ts';
import { releaseNamespace } from './hosts/release-namespace.ts';
import { MAX_INPUT_BYTES } from './manifest/limits.ts';
import { repair, type Run } from './repair.ts';
import type { Text } from './system/descriptors.ts';
import { withFiles } from './system/files.ts';
import type { World } from './system/world.ts';

/** Gives the exit status. Only a bug throws. */
export function main(argv: readonly string[], world: World): Promise<number> {
  return new Invocation(readFlags(argv), world).run();
}

class Invocation {
  private readonly findings = new Findings();
  private readonly parent: Caller;
  private readonly messages: Messages;
  /** The flags, and as soon as they are read, the options of a config file and an Application. */
  private given: Given;

  constructor(
    private readonly flags: Flags,
    private readonly world: World,
  ) {
    this.given = flags.given;
    this.parent = findCaller(world);
    this.messages = new Messages(world, helmOf(this.parent));
  }

  async run(): Promise<number> {
    try {
      return await this.dispatch();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.findings.fail(error);
      try {
        this.report();
      } catch {
        // The first failure is the one to tell.
      }
      this.messages.failed(this.findings);
      return error.exitCode;
    }
  }

  private async dispatch(): Promise<number> {
    const { command, given, mistake } = this.flags;
    if (mistake) throw mistake;
    if (helmOf(this.parent) && (command ?? given.help ?? given.version)) {
      throw new UsageFailure(
        'Helm would take what this prints for the manifests',
        'Run it by itself, not as a post-renderer.',
      );
    }
    if (given.help) return this.print(helpText());
    if (given.version) return this.print(`${version}\n`);
    if (given.diff && command !== 'check')
      throw new UsageFailure('--diff belongs to check', 'Run "helm-fixup check --diff".');
    if (command === 'install-plugin') {
      withFiles('write to stdout', () => runInstallPlugin(version, this.world));
      return 0;
    }
    if (given.config !== undefined) this.given = { ...readConfig(given.config), ...given };
    if (command === 'argocd') return this.argocd();
    if (this.world.stdin.kind === 'terminal') return this.print(helpText(), 2);
    return command === 'check' ? this.check() : this.filter(this.start(this.parent), () => this.readStdin());
  }

  private start(caller: Caller): Run {
    this.messages.quiet = this.given.quiet ?? false;
    const options = checkOptions(this.given, caller);
    return { options, caller, namespace: releaseNamespace(options.namespace, caller), findings: this.findings };
  }

  private async filter(run: Run, read: () => Buffer): Promise<number> {
    const { output, writeFiles, apply } = await prepare(read, run, this.world.env, this.messages);
    this.findings.step = 'deliver';
    // The cluster comes last of all that can fail, so a report that cannot be written must show itself before.
    this.report();
    writeFiles();
    if (apply) {
      this.findings.step = 'crds';
      await apply();
      this.report();
    }
    this.print(this.world.stdout.kind === 'terminal' ? output.map(printable) : output);
    this.messages.succeeded(this.findings);
    return 0;
  }

  private argocd(): Promise<number> {
    const application = readApplication(this.given, this.world.env);
    this.given = application.given;
    const run = this.start({ kind: 'argocd', namespace: this.world.env.ARGOCD_APP_NAMESPACE });
    return this.filter(run, () => application.render(run.namespace.known()));
  }

  private check(): number {
    const { findings } = this;
    const run = this.start({ kind: 'person' });
    const { parts } = repair(this.readStdin(), run);
    this.report();
    const fails = findings.all.some(({ level }) => level === 'change' || run.options.strict);
    return this.print(
      this.given.quiet ? '' : formatCheck(findings, run.options.diff ? parts : [], this.world),
      fails ? 1 : 0,
    );
  }

  private readStdin(): Buffer {
    this.findings.step = 'read';
    return withFiles('read stdin', () => this.world.stdin.read(MAX_INPUT_BYTES));
  }

  private report(): void {
    if (this.given.report) writeReport(this.given.report, this.findings.all);
  }

  private print(text: Text, status = 0): number {
    withFiles('write to stdout', () => this.world.stdout.write(text));
    return status;
  }
}

import { readConfigFiles } from '../config/config-file.ts';
import { readOnce } from '../config/files.ts';
import type { Flags } from '../config/flags.ts';
import { givenIn, optionsOf, type Layer, type Options } from '../config/options.ts';
import { readAcceptances } from '../config/patterns.ts';
import { UsageFailure } from '../findings/failure.ts';
import { Findings } from '../findings/recorder.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import { Messages } from '../output/messages.ts';
import { formatReport } from '../output/report.ts';
import type { Text } from '../system/descriptors.ts';
import { DISK, replaceFile, withFiles } from '../system/files.ts';
import type { World } from '../system/world.ts';
import { MAX_INPUT_BYTES } from '../yaml/limits.ts';

/** What every command is given: its arguments, the process around it, and the ways to tell the user. */
export class Invocation {
  readonly findings = new Findings();
  readonly messages: Messages;
  /** Whether `--report -` can be served, because stdout holds no manifests. */
  mayReportOnStdout = false;
  private reportPath: unknown;

  constructor(
    readonly flags: Flags,
    readonly world: World,
    /** Who started this process. */
    readonly parent: Caller,
  ) {
    this.reportPath = flags.given.report;
    this.messages = new Messages(world, helmOf(parent));
  }

  /** The config files, and then the flags. */
  layers(): Layer[] {
    const { control, given } = this.flags;
    const files = readOnce(DISK);
    const layers = [...readConfigFiles(control.config ?? [], files), { given, files }];
    this.reportPath = givenIn(layers).report;
    return layers;
  }

  /** Checks the options, and from here on speaks as they say. */
  adopt(layers: readonly Layer[]): Options {
    const options = optionsOf(layers);
    this.messages.quiet = options.config.quiet ?? false;
    this.findings.acceptances = readAcceptances(options.config.accept);
    if (this.reportPath === '-' && !this.mayReportOnStdout) {
      throw new UsageFailure('--report cannot write to stdout, which is not its own', 'Name a file, or /dev/stderr.');
    }
    return options;
  }

  get reportsOnStdout(): boolean {
    return this.reportPath === '-' && this.mayReportOnStdout;
  }

  readStdin(): Buffer {
    return this.findings.step('read', () => withFiles('read stdin', () => this.world.stdin.read(MAX_INPUT_BYTES)));
  }

  /** Writes the findings so far, if a report was asked for. */
  report(): void {
    const path = this.reportPath;
    if (this.reportsOnStdout) this.print(formatReport(this.findings));
    else if (typeof path === 'string' && path !== '' && path !== '-') replaceFile(path, formatReport(this.findings));
  }

  print(text: Text): void {
    withFiles('write to stdout', () => this.world.stdout.write(text));
  }
}

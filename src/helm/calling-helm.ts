import { once } from 'lodash-es';
import type { ProcessInfo } from '../system/processes.ts';
import { isTrue } from './command-line.ts';
import { Helm, type HelmCommand } from './helm.ts';
import { askVersion } from './version.ts';

/** All that is known of the Helm that runs us, as plain data: from the process table, or from whoever started it. */
export interface HelmCall extends HelmCommand {
  readonly major: 3 | 4;
  /** `4.2.0`, where that was asked already. */
  readonly version?: string;
  /** Its process and those above it, where its stderr is the way to the user. */
  readonly processes?: readonly ProcessInfo[];
}

/** The Helm that takes our output: as the one that runs us, or as the one that we run. */
export class CallingHelm extends Helm<HelmCall> {
  readonly version = once(async (): Promise<string> => this.call.version ?? askVersion(this.call.program, this.call));

  get major(): 3 | 4 {
    return this.call.major;
  }

  get verb(): string | undefined {
    return this.commandLine.verb;
  }

  /** Undefined for a generated name, and where a flag that we don't know has hidden which word is the name. */
  get release(): string | undefined {
    const { operands } = this.commandLine;
    return operands.length === 2 ? operands[0] : undefined;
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

  /** Whether it applies server-side. `was` is how the revision that it goes by was applied, where there is one. */
  appliesServerSide(was: boolean | undefined): boolean {
    const flag = this.commandLine.value('server-side') ?? 'auto';
    return this.major === 4 && (flag === 'auto' ? (was ?? true) : isTrue(flag));
  }
}

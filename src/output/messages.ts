import type { Finding } from '../findings/finding.ts';
import type { Findings } from '../findings/recorder.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { helmStderr } from '../helm/stderr.ts';
import type { Sink, World } from '../system/world.ts';
import { formatErrors, formatWarnings, tally } from './format.ts';
import { coloursFor, oneLine, printable, type Colours } from './terminal.ts';

const CLEAR_LINE = '\r\x1b[K';

/** What we say on stderr, and on Helm's where it would hide ours. */
export class Messages {
  quiet = false;
  private readonly notes: string[] = [];
  /** Why Helm failed is told before a rollback, which may fail in its turn. */
  private readonly told = new Set<Finding>();
  private progressSink: Sink | undefined;

  constructor(
    private readonly world: World,
    private readonly helm: CallingHelm | undefined,
  ) {}

  /** A line that the next one replaces. Only a terminal gets it. */
  progress(text: string): void {
    this.progressSink ??= this.helm ? helmStderr(this.helm, false) : this.world.stderr;
    if (!this.quiet && this.progressSink?.kind === 'terminal')
      this.progressSink.write(`${CLEAR_LINE}helm-fixup: ${text}`);
  }

  /** What a chained program said. */
  relay(text: string): void {
    if (text !== '' && !this.quiet) this.say(false, () => `${printable(text)}\n`);
  }

  /** A line for the summary. It is no finding, so it fails neither `check` nor --strict. */
  note(text: string): void {
    this.notes.push(`helm-fixup: ${oneLine(text)}\n`);
  }

  /** Takes that line off the terminal, before another program writes there. */
  endProgress(): void {
    if (!this.quiet && this.progressSink?.kind === 'terminal') this.progressSink.write(CLEAR_LINE);
  }

  /** The warnings and the notes so far, for a command that has a summary of its own. */
  warned(findings: Findings): void {
    const notes = this.notes.splice(0).join('');
    if (!this.quiet) this.say(false, (colours) => formatWarnings(findings, colours) + notes);
  }

  succeeded(findings: Findings): void {
    if (!this.quiet)
      this.say(
        false,
        (colours) => `${formatWarnings(findings, colours)}${this.notes.join('')}helm-fixup: ${tally(findings)}\n`,
      );
  }

  /** Warnings would bury the error, unless they are its cause. */
  failed(findings: Findings): void {
    const byWarnings = findings.at('error').some(({ fix }) => fix === 'strict');
    const errors = findings.at('error').filter((error) => !this.told.has(error));
    for (const error of errors) this.told.add(error);
    this.say(true, (colours) => (byWarnings ? formatWarnings(findings, colours) : '') + formatErrors(errors, colours));
  }

  private say(failing: boolean, format: (colours: Colours) => string): void {
    const { helm, world } = this;
    try {
      this.endProgress();
      const behindHelm = helm && helmStderr(helm, failing);
      for (const sink of [behindHelm, world.stderr]) sink?.write(format(coloursFor(sink, world.env)));
    } catch {
      // Where stderr is closed there is no one to tell, and the exit status still says how the run went.
    }
  }
}

import type { FlagName } from '../config/flags.ts';
import { OPTION_ROWS } from '../config/schema.ts';
import type { UsageFailure } from '../findings/failure.ts';
import type { Invocation } from '../pipeline/invocation.ts';

export interface Split {
  readonly flags: readonly string[];
  readonly operands: readonly string[];
  /** Given where the line names us as Helm's post-renderer: the arguments that Helm would have run us with. */
  readonly rendererArgs?: readonly string[];
  readonly mistake?: UsageFailure;
}

/** A subcommand, or the filter, which has no name. */
export interface Command {
  readonly name: string;
  /** What follows the name in the help. */
  readonly usage: string;
  /** One line for the list of commands. One with none is not listed. */
  readonly summary?: string;
  /** The rest of its own help: what it does, and examples. */
  readonly details: string;
  /** The flags that it takes, which its help and tab completion show. */
  readonly flags: readonly FlagName[];
  /**
   * Given where it takes arguments that are not ours. It gets all but the command's name, and parts them into our flags
   * and its operands.
   */
  split?(args: readonly string[]): Split;
  /** It stands in Helm's place, and hands its work to Helm. */
  readonly runsHelm?: true;
  /** It takes manifests on stdin, so at a terminal it prints its help instead. */
  readonly readsStdin?: true;
  /** Gives the exit status. */
  run(invocation: Invocation): number | Promise<number>;
}

/** Every option, and the flags that every command has, without those named. */
export function flagsBut(...names: readonly FlagName[]): FlagName[] {
  const all: FlagName[] = [...OPTION_ROWS.map(([name]) => name), 'config', 'help', 'version'];
  return all.filter((name) => !names.includes(name));
}

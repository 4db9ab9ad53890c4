// Runs the command that the arguments name. Every failure is printed here, once.
import { version } from '../../package.json';
import type { Command } from '../commands/command.ts';
import { Failure, UsageFailure } from '../findings/failure.ts';
import { findCaller, helmOf } from '../helm/caller.ts';
import { Invocation } from '../pipeline/invocation.ts';
import type { World } from '../system/world.ts';
import { readCommandLine } from './command-line.ts';
import { helpText } from './help.ts';

/** Gives the exit status. Only a bug throws. */
export async function main(argv: readonly string[], world: World): Promise<number> {
  const { command, flags } = readCommandLine(argv);
  // A command that runs Helm, or that we have Helm run, is told all that it needs.
  const isTold = command.split !== undefined || command.summary === undefined;
  const invocation = new Invocation(flags, world, isTold ? { kind: 'person' } : await findCaller(world));
  try {
    return await dispatch(command, invocation);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    invocation.findings.fail(error);
    try {
      invocation.report();
    } catch {
      // The first failure is the one to tell.
    }
    invocation.messages.failed(invocation.findings);
    // There 2 means changes.
    return flags.control['detailed-exitcode'] ? 1 : error.exitCode;
  }
}

function dispatch(command: Command, invocation: Invocation): number | Promise<number> {
  const { flags, parent, world } = invocation;
  if (flags.mistake) throw flags.mistake;
  const printsOtherText = command.name !== '' || flags.control.help || flags.control.version;
  if (helmOf(parent) && printsOtherText) {
    throw new UsageFailure(
      'Helm would take what this prints for the manifests',
      'Run it by itself, not as a post-renderer.',
    );
  }
  const print = (text: string, status: number): number => {
    invocation.print(text);
    return status;
  };
  if (flags.control.help) return print(helpText(command), 0);
  if (flags.control.version) return print(`${version}\n`, 0);
  if (command.readsStdin && world.stdin.kind === 'terminal') return print(helpText(command), 2);
  return command.run(invocation);
}

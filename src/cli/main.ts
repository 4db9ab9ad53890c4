// Runs the command that the arguments name. Every failure is printed here, once.
import { version } from '../../package.json';
import type { Command } from '../commands/command.ts';
import { passOnCommand } from '../commands/pass-on.ts';
import type { Flags } from '../config/flags.ts';
import { Failure, UsageFailure } from '../findings/failure.ts';
import { findCaller, helmOf } from '../helm/caller.ts';
import { RELAY_COMMAND } from '../helm/relay.ts';
import { withSwallowedWords } from '../helm/swallowed-word.ts';
import { Invocation } from '../pipeline/invocation.ts';
import type { World } from '../system/world.ts';
import { isUnderHelmfile, refuseRecursion, worldForHelm } from './as-helm.ts';
import { readCommandLine } from './command-line.ts';
import { helpText } from './help.ts';

/** Gives the exit status. Only a bug throws. */
export async function main(argv: readonly string[], given: World): Promise<number> {
  const { command, flags } = await readArguments(argv, given);
  const printsData =
    command === passOnCommand || command.name === 'template' || /^(?:json|yaml)$/.test(flags.control.output ?? '');
  const forHelmfile = command.runsHelm === true && (await isUnderHelmfile(given));
  const world = command.runsHelm ? worldForHelm(given, forHelmfile && !printsData) : given;
  // A command that runs Helm, or that we have Helm run, is told all that it needs.
  const isTold = command !== passOnCommand && (command.split !== undefined || command.summary === undefined);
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
    // There 2 means changes, and helmfile reads it so even where it has not asked for that.
    return flags.control['detailed-exitcode'] || (forHelmfile && error.exitCode === 2) ? 1 : error.exitCode;
  }
}

async function readArguments(argv: readonly string[], world: World): Promise<{ command: Command; flags: Flags }> {
  const read = readCommandLine(argv, world.env);
  // Helm runs the relay with a command line of our making.
  if (read.command.name === RELAY_COMMAND) return read;
  const meant = await withSwallowedWords(argv, world);
  if (meant instanceof UsageFailure) return { ...read, flags: { ...read.flags, mistake: meant } };
  return meant === argv ? read : readCommandLine(meant, world.env);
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
  if (command.runsHelm) refuseRecursion(world);
  return command.run(invocation);
}

// Finds the command in the arguments, and holds the rest to what that command takes.
import type { Command } from '../commands/command.ts';
import { filterCommand } from '../commands/filter.ts';
import { COMMANDS } from '../commands/index.ts';
import { readFlags, type FlagName, type Flags } from '../config/flags.ts';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from '../findings/nearest.ts';

export function readCommandLine(argv: readonly string[]): { command: Command; flags: Flags } {
  const whole = readFlags(argv);
  const [first] = whole.operands;
  const command = COMMANDS.find(({ name }) => name !== '' && name === first) ?? filterCommand;
  const operands = whole.operands.slice(command === filterCommand ? 0 : 1);
  const foreign = command.split?.(argv.toSpliced(argv.indexOf(command.name), 1));
  const flags = foreign ? { ...readFlags(foreign.flags), operands: foreign.operands } : { ...whole, operands };
  const mistake = flags.mistake ?? (foreign ? undefined : strayOperand(operands)) ?? strayFlag(flags, command);
  return { command, flags: { ...flags, mistake } };
}

function strayOperand([stray]: readonly string[]): UsageFailure | undefined {
  if (stray === undefined) return undefined;
  const names = COMMANDS.filter(({ name, summary }) => name && summary).map(({ name }) => name);
  const remedy = didYouMean(stray, names, `Manifests come on stdin, and the commands are ${names.join(', ')}.`);
  return new UsageFailure(`unexpected argument ${JSON.stringify(stray)}`, remedy);
}

function strayFlag({ given, control }: Flags, command: Command): UsageFailure | undefined {
  if (control.help || control.version) return undefined;
  const used = Object.entries({ ...given, ...control }).flatMap(([name, value]) => (value ? (name as FlagName) : []));
  const stray = used.find((name) => !command.flags.includes(name));
  if (stray === undefined) return undefined;
  const owner = COMMANDS.find(({ flags }) => flags.includes(stray))?.name;
  return new UsageFailure(
    `--${stray} belongs to ${owner || 'the filter'}`,
    `See "helm-fixup ${owner ? `${owner} ` : ''}--help".`,
  );
}

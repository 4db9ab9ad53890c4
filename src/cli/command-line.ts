// Finds the command in the arguments, and holds the rest to what that command takes.
import type { Command } from '../commands/command.ts';
import { filterCommand } from '../commands/filter.ts';
import { COMMANDS } from '../commands/index.ts';
import { isHelmsCommand, passOnCommand } from '../commands/pass-on.ts';
import { FLAG_ROWS, GRAMMAR, readFlags, type FlagName, type Flags } from '../config/flags.ts';
import { tokenise, type Grammar } from '../config/tokenise.ts';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from '../findings/nearest.ts';
import { HELM_GRAMMAR } from '../helm/command-line.ts';
import { VERB_ALIASES } from '../helm/commands.ts';

/** Helm's global flags may stand before the command, and so may ours. */
const BEFORE_COMMAND: Grammar = {
  longNameOf: (letter) => GRAMMAR.longNameOf(letter),
  takes: (name, ...rest) => (FLAG_ROWS.some(([own]) => own === name) ? GRAMMAR : HELM_GRAMMAR).takes(name, ...rest),
};

export function readCommandLine(argv: readonly string[], env: NodeJS.ProcessEnv): { command: Command; flags: Flags } {
  const at = argv.findIndex((_, index) => tokenise(argv.slice(0, index + 1), BEFORE_COMMAND).operands.length > 0);
  const word = argv[at] || undefined;
  const named = word && COMMANDS.find(({ name }) => name === (VERB_ALIASES.get(word) ?? word));
  if (word && !named && isHelmsCommand(word, env))
    return { command: passOnCommand, flags: { ...readFlags([]), operands: argv } };

  const [command, args] = named ? [named, argv.toSpliced(at, 1)] : [filterCommand, argv];
  const split = command.split?.(args);
  const direct = readFlags(split?.flags ?? args);
  const stray = (split ? undefined : strayOperand(direct.operands)) ?? strayFlag(direct, command);
  if (!split) return { command, flags: { ...direct, mistake: direct.mistake ?? stray } };

  const { rendererArgs = [], operands } = split;
  const forFilter = readFlags(rendererArgs);
  const mistake =
    split.mistake ??
    direct.mistake ??
    stray ??
    forFilter.mistake ??
    strayOperand(forFilter.operands) ??
    strayFlag(forFilter, filterCommand);
  const all = readFlags([...rendererArgs, ...split.flags]);
  const isPostRenderer = split.rendererArgs !== undefined;
  return { command, flags: { ...all, operands, isPostRenderer, mistake: mistake ?? all.mistake } };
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

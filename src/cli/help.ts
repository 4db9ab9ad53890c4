import { groupBy } from 'lodash-es';
import type { Command } from '../commands/command.ts';
import { COMMANDS } from '../commands/index.ts';
import { FLAG_ROWS, type FlagRow } from '../config/flags.ts';

const INTRODUCTION = "helm-fixup repairs, customises and installs a chart that you don't own, with no fork.";
const FLAG_COLUMN = 34;

/** The filter's help is the program's, and lists the other commands. */
export function helpText(command: Command): string {
  const rows = FLAG_ROWS.filter(([name]) => command.flags.includes(name));
  const groups = Object.entries(groupBy(rows, ([, { job }]) => job)).map(
    ([job, members]) => `${job}:\n${members.map(([name, row]) => flagLine(name, row)).join('\n')}`,
  );
  const repeats = rows.some(([, row]) => row.many) ? ['An option with "..." may be repeated.'] : [];
  const sections =
    command.name === ''
      ? [INTRODUCTION, listOfCommands(), ...groups, ...repeats, command.details]
      : [`${usageOf(command)}\n  ${command.summary}`, command.details, ...groups, ...repeats];
  return `${sections.join('\n\n')}\n`;
}

function usageOf({ name, usage }: Command): string {
  return ['helm-fixup', name, usage].filter(Boolean).join(' ');
}

function listOfCommands(): string {
  const lines = COMMANDS.flatMap((command) => (command.summary ? inColumns(usageOf(command), command.summary) : []));
  return `Commands, each with its own --help:\n${lines.join('\n')}\n  Any other command or plugin of Helm's goes to Helm as it is.`;
}

function flagLine(name: string, { short, value, choices, many, help }: FlagRow): string {
  const operand = value ? ` ${choices?.join('|') ?? value}` : '';
  return inColumns(`${short ? `-${short}, ` : '    '}--${name}${operand}${many ? '...' : ''}`, help);
}

function inColumns(left: string, right: string): string {
  const fits = left.length <= FLAG_COLUMN - 2;
  return `  ${fits ? left.padEnd(FLAG_COLUMN) : `${left}\n${' '.repeat(FLAG_COLUMN + 2)}`}${right}`;
}

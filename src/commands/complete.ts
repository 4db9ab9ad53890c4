// Tab completion. Helm runs the plugin's plugin.complete with the words after `helm fixup`, the last being the unfinished one.
import { FLAG_ROWS, type FlagRow } from '../config/flags.ts';
import { helmProgram } from '../helm/version.ts';
import { runProgram } from '../system/programs.ts';
import type { Command } from './command.ts';

/** Cobra's directives, which tell the shell whether to offer files where nothing else fits. */
const [WITH_FILES, NO_FILES] = [':0', ':4'];
const HELM_VERBS = ['install', 'upgrade', 'template', 'rollback', 'uninstall'];

interface Offer {
  /** Each a word, and perhaps a tab and what it means. */
  readonly lines: readonly string[];
  readonly directive: string;
}

export function completeCommand(commands: readonly Command[]): Command {
  return {
    name: 'complete',
    usage: 'WORD...',
    details: 'What Helm runs to complete a word after "helm fixup".',
    flags: [],
    split: (args) => ({ flags: [], operands: args }),
    async run(invocation): Promise<number> {
      const words = invocation.flags.operands;
      const { lines, directive } = await offer(commands, words.slice(0, -1), words.at(-1) ?? '', invocation.world.env);
      invocation.print([...lines, directive, ''].join('\n'));
      return 0;
    },
  };
}

async function offer(
  commands: readonly Command[],
  before: readonly string[],
  typed: string,
  env: NodeJS.ProcessEnv,
): Promise<Offer> {
  const fitting = (lines: readonly string[], start = typed): string[] => lines.filter((line) => line.startsWith(start));
  const listed = commands.filter(({ name, summary }) => name && summary);
  const isFlag = typed.startsWith('-');
  if (before.length === 0 && !isFlag)
    return { lines: fitting(listed.map(({ name, summary }) => `${name}\t${summary}`)), directive: NO_FILES };

  const command = listed.find(({ name }) => name === before[0]) ?? commands.find(({ name }) => name === '');
  const verbs = /^\w+(?:\|\w+)+/.exec(command?.usage ?? '')?.[0].split('|');
  if (verbs && before.length === 1 && !isFlag) return { lines: fitting(verbs), directive: NO_FILES };

  const rows = FLAG_ROWS.filter(([name]) => command?.flags.includes(name));
  const rowOf = (word?: string): FlagRow | undefined =>
    rows.find(([name, { short }]) => word === `--${name}` || (short && word === `-${short}`))?.[1];
  const [, flag = before.at(-1), value = typed] = /^(--[^=]+)=(.*)$/s.exec(typed) ?? [];
  const row = rowOf(flag);
  if (row?.value && !value.startsWith('-'))
    return { lines: fitting(row.choices ?? [], value), directive: namesFile(row) ? WITH_FILES : NO_FILES };

  const ours = isFlag ? fitting(rows.map(([name, { help }]) => `--${name}\t${help}`)) : [];
  const helmWords = before
    .filter((word, index) => !rowOf(word.split('=')[0]) && !rowOf(before[index - 1])?.value)
    .slice(verbs ? 2 : 1);
  const verb = verbs ? before[1] : command?.name;
  // A command of ours that takes a release finds its name as "helm status" does.
  const helmVerb = HELM_VERBS.find((each) => each === verb) ?? (command?.split && !isFlag ? 'status' : undefined);
  if (!helmVerb) return { lines: ours, directive: NO_FILES };
  const helms = await askHelm([helmVerb, ...helmWords, typed], env);
  const wordOf = (line: string): string | undefined => line.split('\t')[0];
  const others = helms.lines.filter((line) => !ours.some((own) => wordOf(own) === wordOf(line)));
  return { lines: [...ours, ...others], directive: helms.directive };
}

function namesFile({ names, value }: FlagRow): boolean {
  return names !== undefined || value === 'FILE';
}

/** Helm's own flags, charts and releases. */
async function askHelm(words: readonly string[], env: NodeJS.ProcessEnv): Promise<Offer> {
  const { stdout } = await runProgram(helmProgram(env), ['__complete', ...words], { env });
  const lines = stdout.toString().split('\n').filter(Boolean);
  return { lines: lines.slice(0, -1), directive: lines.at(-1) ?? WITH_FILES };
}

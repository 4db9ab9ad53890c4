import minimist from 'minimist';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from './nearest.ts';
import { OPTION_ROWS, type Given } from './option-table.ts';

export const COMMANDS = ['check', 'argocd', 'install-plugin'] as const;

export interface Flags {
  readonly command: (typeof COMMANDS)[number] | undefined;
  readonly given: Given;
  /** The first mistake. It is not thrown, so that a --report further on can still record it. */
  readonly mistake: UsageFailure | undefined;
}

const ONE_EACH = 'Helm passes each --post-renderer-args as one argument, so write --flag=value.';

export function readFlags(argv: readonly string[]): Flags {
  const mistakes: UsageFailure[] = [];
  const parsed = minimist(normalise(argv, mistakes), { string: ['_', ...OPTION_ROWS.map(([name]) => name)] });
  const entries = OPTION_ROWS.filter(([name]) => name in parsed).map(([name, row]) => {
    const values = [parsed[name] as string | string[]].flat();
    return [name, row.many ? values : row.value ? values.at(-1) : values.at(-1) === 'true'];
  });
  const command = COMMANDS.find((name) => name === parsed._[0]);
  const stray = parsed._[command ? 1 : 0];
  if (stray !== undefined) {
    const remedy = `Manifests come on stdin, and the commands are ${COMMANDS.join(', ')}.`;
    mistakes.push(new UsageFailure(`unexpected argument ${JSON.stringify(stray)}`, remedy));
  }
  return { command, given: Object.fromEntries(entries) as Given, mistake: mistakes[0] };
}

/** Spells every flag `--name=value`. Left to itself, minimist misreads `-nshop`, `--no-guard` and `--then-arg -x`. */
function normalise(argv: readonly string[], mistakes: UsageFailure[]): string[] {
  const rest = [...argv];
  const spelt: string[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const match = /^(--[^=]*)(?:=(.*))?$/s.exec(word) ?? /^(-[^-])(?:=?(.+))?$/s.exec(word);
    if (!match) {
      spelt.push(word);
      continue;
    }
    const [, flag = '', joined] = match;
    const [name, row] =
      OPTION_ROWS.find(([long, { short }]) => flag === `--${long}` || (short && flag === `-${short}`)) ?? [];
    if (!row) {
      const known = OPTION_ROWS.map(([long]) => `--${long}`);
      mistakes.push(
        new UsageFailure(`unknown option ${flag}`, flag.includes(' ') ? ONE_EACH : didYouMean(flag, known)),
      );
      continue;
    }
    // Only an argument for another program may itself look like a flag.
    const takesNext = row.value && (name === 'then-arg' || !/^-./.test(rest[0] ?? ''));
    const value = joined ?? (takesNext ? rest.shift() : row.value ? undefined : 'true');
    if (value === undefined) mistakes.push(new UsageFailure(`${flag} needs a value`, `Write --${name}=${row.value}.`));
    else if (!row.value && !/^(?:true|false)$/.test(value))
      mistakes.push(new UsageFailure(`${flag} takes no value`, `Write --${name} alone.`));
    else spelt.push(`--${name}=${value}`);
  }
  return spelt;
}

// Maps a command line onto the config. An Argo CD Application's `args` are one too.
import minimist from 'minimist';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from '../findings/nearest.ts';
import { OPTION_ROWS, optionRow, type OptionName, type OptionRow } from './schema.ts';

export type FlagRow = Omit<OptionRow, 'schema'>;

/** Flags that steer the command itself, and so have no key in a config file. */
export const CONTROL_FLAGS = {
  config: {
    job: 'General',
    value: 'FILE',
    forApplications: true,
    help: 'Read options from a YAML file whose keys are the long flags. Flags win.',
  },
  diff: { job: 'General', help: 'Show the changes as a unified diff.' },
  help: { job: 'General', short: 'h', help: 'Print this help.' },
  version: { job: 'General', help: 'Print the version.' },
  'command-only': { job: 'General', help: 'Leave out the Helm 4 post-renderer plugin, which Helm 3 cannot read.' },
} as const satisfies Record<string, FlagRow>;

export type FlagName = OptionName | keyof typeof CONTROL_FLAGS;

export const FLAG_ROWS = [...OPTION_ROWS, ...Object.entries(CONTROL_FLAGS)] as [FlagName, FlagRow][];

export interface Flags {
  /** The flags that are options, as a config file would give them. */
  readonly given: Readonly<Record<string, unknown>>;
  readonly control: { readonly config?: string } & Partial<
    Record<Exclude<keyof typeof CONTROL_FLAGS, 'config'>, boolean>
  >;
  readonly operands: readonly string[];
  /** The first mistake. It is not thrown, so that a --report further on can still record it. */
  readonly mistake: UsageFailure | undefined;
}

const ONE_EACH = 'Helm passes each --post-renderer-args as one argument, so write --flag=value.';

export function readFlags(argv: readonly string[]): Flags {
  const mistakes: UsageFailure[] = [];
  const parsed = minimist(normalise(argv, mistakes), { string: ['_', ...FLAG_ROWS.map(([name]) => name)] });
  const entries = FLAG_ROWS.filter(([name]) => name in parsed).map(([name, row]) => {
    const values = [parsed[name] as string | string[]].flat();
    // The last of two would silently undo the work of the first.
    if ((name === 'then' || name === 'pod-defaults') && new Set(values).size > 1) {
      mistakes.push(
        new UsageFailure(`--${name} is given twice`, `Join the two into one ${name === 'then' ? 'script' : 'map'}.`),
      );
    }
    return [name, row.many ? values : row.value ? values.at(-1) : values.at(-1) === 'true'] as const;
  });
  return {
    given: Object.fromEntries(entries.filter(([name]) => optionRow(name))),
    control: Object.fromEntries(entries.filter(([name]) => !optionRow(name))),
    operands: parsed._,
    mistake: mistakes[0],
  };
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
      FLAG_ROWS.find(([long, { short }]) => flag === `--${long}` || (short && flag === `-${short}`)) ?? [];
    if (!name || !row) {
      mistakes.push(unknownFlag(flag));
      continue;
    }
    const takesNext = row.value && isFlagValue(name, rest[0] ?? '');
    const value = joined ?? (takesNext ? rest.shift() : row.value ? undefined : 'true');
    if (value === undefined) mistakes.push(new UsageFailure(`${flag} needs a value`, `Write --${name}=${row.value}.`));
    else if (!row.value && !/^(?:true|false)$/.test(value))
      mistakes.push(new UsageFailure(`${flag} takes no value`, `Write --${name} alone.`));
    else spelt.push(`--${name}=${value}`);
  }
  return spelt;
}

/** Only an argument for another program may look like a flag. YAML may start with a list's dash, or with `---`. */
export function isFlagValue(name: FlagName, word: string): boolean {
  return name === 'then-arg' || !/^-./.test(word) || (optionRow(name)?.isYaml === true && /^-(?:--)?\s/.test(word));
}

/** What follows a space may be a value, and so a Secret's data. */
function unknownFlag(flag: string): UsageFailure {
  const [name = '', more] = flag.split(/\s/);
  const known = FLAG_ROWS.map(([long]) => `--${long}`);
  if (more !== undefined) return new UsageFailure(`${name} and its value are one argument`, ONE_EACH);
  return new UsageFailure(`unknown option ${name}`, didYouMean(name, known, 'See "helm-fixup --help".'));
}

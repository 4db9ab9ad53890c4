// Maps a command line onto the config. An Argo CD Application's `args` are one too.
import minimist from 'minimist';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from '../findings/nearest.ts';
import { OPTION_ROWS, optionRow, type OptionName, type OptionRow } from './schema.ts';
import { spellFlag, tokenise, type Flag, type Grammar } from './tokenise.ts';

export type FlagRow = Omit<OptionRow, 'schema'>;

/** Flags that steer the command itself, and so have no key in a config file. */
export const CONTROL_FLAGS = {
  config: {
    job: 'General',
    value: 'FILE',
    many: true,
    forApplications: true,
    help: 'Read options from a YAML file whose keys are the long flags. Later files and flags merge over it.',
  },
  diff: { job: 'General', help: 'Show the changes as a unified diff.' },
  'detailed-exitcode': { job: 'General', help: 'Exit with 2 if there are changes, and with 1 on every failure.' },
  output: {
    job: 'General',
    short: 'o',
    value: 'FORMAT',
    choices: ['diff', 'simple', 'json', 'yaml', 'table'],
    help: "simple has one line for each object. json and yaml give the plan as data. table, Helm's default, is diff.",
  },
  context: { job: 'General', short: 'C', value: 'LINES', help: 'Show this many lines around a change; 3 by default.' },
  color: { job: 'General', value: 'WHEN', choices: ['auto', 'always', 'never'], help: 'Alone, it means always.' },
  suppress: { job: 'General', value: 'KIND', many: true, help: 'Name the objects of this kind, but show no lines.' },
  'suppress-output-line-regex': { job: 'General', value: 'REGEX', many: true, help: 'Show no line that matches.' },
  'disable-validation': { job: 'General', help: 'Count a refusal as a change. The real command checks again.' },
  'all-namespaces': { job: 'General', short: 'A', help: 'List the releases of every namespace.' },
  'in-cluster': { job: 'Install safely', help: "Read the live objects as the pod's service account." },
  help: { job: 'General', short: 'h', help: 'Print this help.' },
  version: { job: 'General', help: 'Print the version.' },
  'command-only': { job: 'General', help: 'Leave out the post-renderer plugin, even under Helm 4.' },
} as const satisfies Record<string, FlagRow>;

export type FlagName = OptionName | keyof typeof CONTROL_FLAGS;

export const FLAG_ROWS = [...OPTION_ROWS, ...Object.entries(CONTROL_FLAGS)] as [FlagName, FlagRow][];

const ROW_OF: ReadonlyMap<string, FlagRow> = new Map(FLAG_ROWS);

export const GRAMMAR: Grammar = {
  longNameOf: (letter) => FLAG_ROWS.find(([, { short }]) => short === letter)?.[0],
  takes: (name, next) => ROW_OF.get(name)?.value !== undefined && isFlagValue(name as FlagName, next),
};

type ValueOf<Row> = Row extends { many: true } ? readonly string[] : Row extends { value: string } ? string : boolean;

export interface Flags {
  /** The flags that are options, as a config file would give them. */
  readonly given: Readonly<Record<string, unknown>>;
  readonly control: { readonly [Name in keyof typeof CONTROL_FLAGS]?: ValueOf<(typeof CONTROL_FLAGS)[Name]> };
  readonly operands: readonly string[];
  /** The options came as a post-renderer's arguments, so the release remembers them only if they say so. */
  readonly isPostRenderer?: boolean;
  /** The first mistake. It is not thrown, so that a --report further on can still record it. */
  readonly mistake: UsageFailure | undefined;
}

const ONE_EACH = 'Helm passes each --post-renderer-args as one argument, so write --flag=value.';

/** A flag's list replaces the one below it, and this is how to replace it with none. */
const EMPTY_LIST = '[]';

function takesEmptyList(name: FlagName): boolean {
  const row = optionRow(name);
  return row !== undefined && !row.isMap && name !== 'then-arg';
}

export function readFlags(argv: readonly string[]): Flags {
  const mistakes: UsageFailure[] = [];
  const { flags, operands } = tokenise(argv, GRAMMAR);
  // minimist gets each flag as `--name=value`. It would misread `-nshop`, `--no-guard` and `--then-arg -x`.
  const spelt = flags.flatMap((flag) => {
    const checked = checkFlag(flag);
    if (!(checked instanceof UsageFailure)) return spellFlag(checked);
    mistakes.push(checked);
    return [];
  });
  const parsed = minimist(spelt, { string: FLAG_ROWS.map(([name]) => name) });
  const entries = FLAG_ROWS.filter(([name]) => name in parsed).map(([name, row]) => {
    const values = [parsed[name] as string | string[]].flat();
    // The last of two would silently undo the work of the first.
    if ((name === 'then' || name === 'pod-defaults') && new Set(values).size > 1) {
      mistakes.push(
        new UsageFailure(`--${name} is given twice`, `Join the two into one ${name === 'then' ? 'script' : 'map'}.`),
      );
    }
    const items = values.filter((value) => value !== EMPTY_LIST || !takesEmptyList(name));
    return [name, row.many ? items : row.value ? values.at(-1) : values.at(-1) === 'true'] as const;
  });
  return {
    given: Object.fromEntries(entries.filter(([name]) => optionRow(name))),
    control: Object.fromEntries(entries.filter(([name]) => !optionRow(name))),
    operands,
    mistake: mistakes[0],
  };
}

function checkFlag({ name, value }: Flag): Flag | UsageFailure {
  const row = ROW_OF.get(name);
  if (!row) return unknownFlag(spellFlag({ name, value: undefined }));
  if (row.value && value === undefined)
    return new UsageFailure(`--${name} needs a value`, `Write --${name}=${row.value}.`);
  if (!row.value && !/^(?:true|false)$/.test(value ?? 'true'))
    return new UsageFailure(`--${name} takes no value`, `Write --${name} alone.`);
  // An option's value is checked with the config files'.
  if (!optionRow(name) && row.choices && !row.choices.includes(value ?? ''))
    return new UsageFailure(
      `--${name} takes ${row.choices.join(', ')}`,
      didYouMean(value ?? '', row.choices, 'Give one.'),
    );
  return { name, value: value ?? 'true' };
}

/** Only an argument for another program may look like a flag. YAML may start with a list's dash, or with `---`. */
export function isFlagValue(name: FlagName, word: string): boolean {
  if (name === 'context' && /^-\d+$/.test(word)) return true;
  return name === 'then-arg' || !/^-./.test(word) || (optionRow(name)?.isYaml === true && /^-(?:--)?\s/.test(word));
}

/** What follows a space may be a value, and so a Secret's data. */
function unknownFlag(flag: string): UsageFailure {
  const [name = '', more] = flag.split(/\s/);
  const known = FLAG_ROWS.map(([long]) => `--${long}`);
  if (more !== undefined) return new UsageFailure(`${name} and its value are one argument`, ONE_EACH);
  return new UsageFailure(`unknown option ${name}`, didYouMean(name, known, 'See "helm-fixup --help".'));
}

// Options come in layers: a release's record, a config file, an Application, the flags. A later one replaces a key whole.
import { maxBy } from 'lodash-es';
import * as v from 'valibot';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from '../findings/nearest.ts';
import type { Path } from '../findings/path.ts';
import type { Files } from './files.ts';
import { CONFIG_SCHEMA, OPTION_TABLE, optionRow, type Config, type OptionName } from './schema.ts';

export interface Layer {
  /** As they were given, not yet checked. */
  readonly given: Readonly<Record<string, unknown>>;
  /** Where the files that it names are read. */
  readonly files: Files;
  /** Where a relative path inside one of its values starts. The default is the working folder. */
  readonly folder?: string;
  /** It holds a command's own defaults, which the user did not give. */
  readonly isDefault?: true;
  /** The file and line of a key or of a part of its value. Flags have none. */
  locate?(path: Path): string;
}

export interface Options {
  readonly config: Config;
  /** The layer that gave a key. */
  layerOf(name: OptionName): Layer | undefined;
}

export function givenIn(layers: readonly Layer[]): Record<string, unknown> {
  return Object.fromEntries(layers.flatMap(({ given }) => Object.entries(given)));
}

export function optionsOf(layers: readonly Layer[]): Options {
  const layerOf = (name: string): Layer | undefined => layers.findLast(({ given }) => Object.hasOwn(given, name));
  const result = v.safeParse(CONFIG_SCHEMA, givenIn(layers), { abortEarly: true });
  if (result.success) return { config: result.output, layerOf };
  const { issue, path } = innermost(result.issues[0], []);
  const name = String(path[0]);
  const location = layerOf(name)?.locate?.(path);
  const [message, remedy] = explain(issue, name, location === undefined);
  throw new UsageFailure(message, remedy, { location });
}

/** Of the ways in which a value fits no form of its key, the one that got furthest. */
function innermost(issue: v.BaseIssue<unknown>, outer: Path): { issue: v.BaseIssue<unknown>; path: Path } {
  const path = [...outer, ...(issue.path ?? []).map(({ key }) => key as string | number)];
  const inner = (issue.issues ?? []).map((each) => innermost(each, path));
  const progress = (each: (typeof inner)[number]): number =>
    2 * each.path.length + Number(each.issue.kind === 'validation');
  return maxBy(inner, progress) ?? { issue, path };
}

function explain({ kind, message, input }: v.BaseIssue<unknown>, name: string, isFlag: boolean): [string, string] {
  const row = optionRow(name);
  if (!row) {
    const remedy = didYouMean(name, Object.keys(OPTION_TABLE), 'The keys are the long flags of "helm-fixup --help".');
    return [`unknown key ${JSON.stringify(name)}`, remedy];
  }
  const { value = 'true', many, choices, isYaml } = row;
  const spelt = isFlag ? `--${name}` : name;
  const example = isFlag ? `Write --${name}=${value}.` : `Write "${name}: ${many ? `[${value}]` : value}".`;
  if (kind === 'validation') return [`${spelt} ${message}`, input === '' ? example : 'The only wildcard is "*".'];
  if (choices && typeof input === 'string') {
    return [
      `${spelt} takes ${choices.join(', ')}, not ${JSON.stringify(input)}`,
      didYouMean(input, choices, 'Give one of those.'),
    ];
  }
  const ofText = many ? `a list of strings${value.includes('=') ? ', or a map of them' : ''}` : 'a string';
  const wanted = !row.value ? 'true or false' : isYaml ? `a map${many ? ', or a list of them' : ''}` : ofText;
  return [`${spelt} takes ${wanted}`, example];
}

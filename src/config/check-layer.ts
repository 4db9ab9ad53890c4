// Holds one layer to the schema, and says in the user's terms what does not fit.
import { maxBy } from 'lodash-es';
import * as v from 'valibot';
import { UsageFailure } from '../findings/failure.ts';
import { didYouMean } from '../findings/nearest.ts';
import type { Path } from '../findings/path.ts';
import type { Layer } from './layer.ts';
import { CONFIG_SCHEMA, OPTION_TABLE, optionRow, type Config } from './schema.ts';

export function checkLayer(layer: Layer): Config {
  const result = v.safeParse(CONFIG_SCHEMA, layer.given, { abortEarly: true });
  if (result.success) return result.output;
  const { issue, path } = innermost(result.issues[0], []);
  const location = layer.locate?.(path);
  const [message, remedy] = explain(issue, path, location === undefined);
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

function explain({ kind, message, input }: v.BaseIssue<unknown>, path: Path, isFlag: boolean): [string, string] {
  const name = String(path[0]);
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
  if (name === 'image' && path.length > 2) {
    const remedy = 'Write it like {name: nginx, to: "caddy:2", optional: true}.';
    return [`an entry of image takes name and to as text, and optional as true or false: see ${path.at(-1)}`, remedy];
  }
  const ofText = many ? `a list of strings${value.includes('=') ? ', or a map of them' : ''}` : 'a string';
  const wanted = !row.value ? 'true or false' : isYaml ? `a map${many ? ', or a list of them' : ''}` : ofText;
  return [`${spelt} takes ${wanted}`, example];
}

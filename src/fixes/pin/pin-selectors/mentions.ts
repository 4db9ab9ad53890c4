// Finds text that asks for a label which the pods will not have: in a flag, a config file or a custom resource.
import { escapeRegExp, isEqual } from 'lodash-es';
import { endsWith, type Path } from '../../../findings/path.ts';
import { isHook } from '../../../kubernetes/annotations.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { podSelectorsIn, selectorsIn } from '../../shared/label-selectors.ts';

/** Far enough for a Prometheus rule, which has the key on one line and the value on one of the next. */
const MOST_CHARACTERS_BETWEEN = 80;

/** The value alone would be found in image tags and chart versions. */
export function mentionOf(object: KubeObject, key: string, value: string): Path | undefined {
  if (isCrd(object)) return undefined;
  const spelt = [key, key.replace(/\W/g, '_')].map(escapeRegExp).join('|');
  const pattern = new RegExp(
    String.raw`(?<![a-zA-Z\d./-])(?:${spelt})(?![\w./-])[^]{1,${MOST_CHARACTERS_BETWEEN}}?(?<![\w./-])${escapeRegExp(value)}(?![\w./-])`,
  );
  // The pin has judged the selectors that it can edit, and one of Services or other objects still finds its labels.
  const settled = [
    ...(isHook(object) ? [] : podSelectorsIn(object)),
    ...selectorsIn(object, [key]).filter(({ kind }) => kind !== undefined && kind !== 'pod'),
  ];
  let found: Path | undefined;
  object.walk([value], (path, text) => {
    if (endsWith(path, ['metadata', 'labels']) || settled.some((each) => isEqual(each.path, path))) return false;
    const isPair = text === value && (path.at(-1) === key || object.string([...path.slice(0, -2), 'key']) === key);
    if (isPair || pattern.test(text ?? '')) found ??= path;
    return found === undefined;
  });
  const encoded = object.groupKind === 'Secret' ? object.keys(['data']).map((name) => ['data', name]) : [];
  return found ?? encoded.find((path) => pattern.test(Buffer.from(object.string(path) ?? '', 'base64').toString()));
}

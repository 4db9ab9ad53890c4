import { describe } from '../../findings/words.ts';
import type { Aimed } from '../../fixes/customise/apply-patches/options.ts';
import type { TextPattern } from '../../fixes/shared/targets.ts';
import { groupOf } from '../../kubernetes/group-kind.ts';
import { parseSelector, type Requirement } from '../../kubernetes/selector-text.ts';
import type { Given } from './given.ts';

export type Aim = Pick<Aimed, 'target' | 'sought'>;

const KEYS = ['group', 'version', 'kind', 'name', 'namespace', 'labelSelector', 'annotationSelector'];
/** Go reads these in a way of its own, and JavaScript would take them for something else. */
const ONLY_IN_GO = /\[:\w+:]|\\[AzQpPC]/;

export function readTarget(given: Given): Aim {
  given.only(KEYS);
  const stated = KEYS.flatMap((key) => (given.at(key).text() ? [`${key}: ${given.at(key).text()}`] : []));
  const target = {
    group: patternOf(given.at('group')),
    version: patternOf(given.at('version')),
    kind: patternOf(given.at('kind')),
    name: patternOf(given.at('name')),
    namespace: patternOf(given.at('namespace')),
    labels: selectorOf(given.at('labelSelector')),
    annotations: selectorOf(given.at('annotationSelector')),
  };
  return { target, sought: `the target {${stated.join(', ')}}` };
}

/** The object that a strategic-merge patch with no target is for. */
export function readHead(patch: Given): Aim {
  const [apiVersion, kind] = [patch.at('apiVersion').text(), patch.at('kind').text()];
  const [name, namespace] = ['name', 'namespace'].map((key) => patch.at('metadata').at(key).text());
  if (!kind || !name) {
    const remedy = 'Give it a kind and a metadata.name, or write {target: {kind: Deployment}, patch: ...}.';
    return patch.fail('the patch does not say which object it is for', remedy);
  }
  const type = apiVersion && { group: groupOf(apiVersion), version: apiVersion.slice(apiVersion.indexOf('/') + 1) };
  const sought = `${describe({ kind, name, namespace })}${apiVersion ? ` (${apiVersion})` : ''}`;
  return { target: { ...type, kind, name, namespace, isHead: true }, sought };
}

/** Each field of a target is a regular expression for the whole value. Plain words can be looked up. */
function patternOf(given: Given): TextPattern | undefined {
  const text = given.text();
  if (text === undefined || /^[\w:-]+$/.test(text.replaceAll('\\.', '-'))) return text?.replaceAll('\\', '');
  return expressionOf(given, (source) => `^(?:${source})$`);
}

export function expressionOf(given: Given, anchored: (source: string) => string): RegExp {
  const text = given.requiredText();
  const source = text.replace(/^\(\?i\)/, '');
  if (ONLY_IN_GO.test(source))
    given.fail(`${given.name} uses a form that only Go's regular expressions have`, 'Write a class as [a-z].');
  try {
    return new RegExp(anchored(source.replaceAll('(?P<', '(?<')), source === text ? '' : 'i');
  } catch {
    return given.fail(`${given.name} is no valid regular expression`, 'For any text, write ".*" and not "*".');
  }
}

function selectorOf(given: Given): Requirement[] {
  const remedy = 'Write it like "app=web,tier in (a,b),!canary".';
  return parseSelector(given.text() ?? '') ?? given.fail(`${given.name} is no valid selector`, remedy);
}

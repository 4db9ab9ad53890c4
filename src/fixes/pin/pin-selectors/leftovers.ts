// An upgrade that failed half way has left new keys in a live selector. The revision that Helm compares with lacks them,
// so a client-side patch never takes them out. A null would, but becomes an empty value wherever Helm creates the object.
import { set } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { commandLine } from '../../../findings/words.ts';
import type { LiveObject } from '../../../kubernetes/live-object.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { labelsAt } from '../../shared/label-selectors.ts';
import { liveLabelsAt } from '../../shared/pinnable.ts';
import { equality } from './pods.ts';
import type { Selection, Terms } from './selection.ts';

/** To be called once the selector is written. A list is replaced whole, and so is a budget's selector. */
export function leftoverTerms(selection: Selection, live: LiveObject, stored: KubeObject): Terms {
  const { object, path } = selection;
  if (path.some((step) => typeof step === 'number') || object.groupKind === 'PodDisruptionBudget.policy') return [];
  const map = mapOf(selection);
  const patched = new Set([object, stored].flatMap((each) => [...labelsAt(each, map).keys()]));
  return [...liveLabelsAt(live, map)].filter(([key]) => !patched.has(key)).map(([key, value]) => equality(key, value));
}

export function removalCommand(selection: Selection, terms: Terms): string {
  const { kind, name = '', namespace = '' } = selection.id;
  const patch = set({}, mapOf(selection), Object.fromEntries(terms.map(({ key }) => [key, null])));
  const object = `${kind.toLowerCase()}/${name}`;
  return commandLine([
    'kubectl',
    'patch',
    `--namespace=${namespace}`,
    object,
    '--type=merge',
    '-p',
    JSON.stringify(patch),
  ]);
}

function mapOf({ object, path }: Selection): Path {
  return object.groupKind === 'Service' ? path : [...path, 'matchLabels'];
}

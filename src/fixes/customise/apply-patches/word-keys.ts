// Kubernetes reads the unquoted key `on` as "true", and `0755` as "493". In the user's own text a key is what it spells.
import { isObject, memoize } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { pointersOf, tokensOf } from '../../../patch/json-patch.ts';
import { isMisreadKey } from '../../../yaml/go-scalars.ts';
import { entryAt } from '../../../yaml/tree.ts';
import type { Value } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import type { MergeStep, OperationsStep } from './options.ts';

const misreadKeysOf = memoize((step: MergeStep | OperationsStep): string[] => {
  const keys = step.type === 'merge' ? keysIn(step.patch) : step.operations.flatMap(pointersOf).flatMap(tokensOf);
  return keys.filter(isMisreadKey);
});
misreadKeysOf.cache = new WeakMap();

function keysIn(value: Value): string[] {
  return isObject(value) ? Object.entries(value).flatMap(([key, below]) => [key, ...keysIn(below)]) : [];
}

/** Where the chart leaves such a key of the patch unquoted too, the two must be one key. */
export function quoteKeysNamedBy(step: MergeStep | OperationsStep, resource: Resource, message: string): void {
  const words = misreadKeysOf(step);
  if (words.length > 0) quoteKeys(resource, words, message);
}

/** Quotes these keys where Kubernetes would misread them. With no words, it quotes all such keys. */
export function quoteKeys(resource: Resource, words: readonly string[] | undefined, message: string): void {
  const { document, base } = resource;
  const found: [Path, string][] = [];
  resource.walk(words ?? [''], (path) => {
    const entry = entryAt(document.root, [...base, ...path]);
    const spelling =
      entry?.place && !entry.renamed ? document.view.text.slice(entry.place.start, entry.place.keyEnd) : '';
    if (spelling !== '' && (words?.includes(spelling) ?? isMisreadKey(spelling))) found.push([path, spelling]);
    return true;
  });
  for (const [path, spelling] of found.reverse()) resource.rename(path, spelling, message);
}

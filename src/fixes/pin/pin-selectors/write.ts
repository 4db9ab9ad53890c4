// Puts chosen terms into a selector.
import { partition, uniqBy } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import type { Requirement } from '../../../kubernetes/selector-text.ts';
import type { Resource } from '../../resource.ts';
import type { Labels } from '../../shared/label-selectors.ts';
import { setLabels } from '../../shared/pinnable.ts';
import { isEquality } from './pods.ts';
import type { Terms } from './selection.ts';

const OPERATOR_NAMES: Partial<Record<Requirement['operator'], string>> = {
  notin: 'NotIn',
  exists: 'Exists',
  absent: 'DoesNotExist',
};

export function labelsOfTerms(terms: Terms): Labels {
  return new Map(terms.filter(isEquality).map(({ key, values: [value = ''] }) => [key, value]));
}

export function writeTerms(resource: Resource, path: Path, terms: Terms, why: string): void {
  if (resource.groupKind === 'Service') return setLabels(resource, path, labelsOfTerms(terms), why);
  const once = uniqBy(terms.filter(isEquality), 'key');
  const [equalities, others] = partition(terms, (term) => once.includes(term));
  const expressions = others.map(({ key, operator, values }) => ({
    key,
    operator: OPERATOR_NAMES[operator] ?? 'In',
    ...(values.length > 0 && { values: [...values] }),
  }));
  const selector = {
    ...(equalities.length > 0 && { matchLabels: Object.fromEntries(labelsOfTerms(equalities)) }),
    ...(expressions.length > 0 && { matchExpressions: expressions }),
  };
  resource.set(path, selector, why);
}

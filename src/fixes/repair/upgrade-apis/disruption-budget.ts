import { isEmptySelector, type Conversion } from './conversion.ts';

const SELECTOR = ['spec', 'selector'];

/** An empty selector picked no pod in v1beta1 and picks every pod in v1. An absent one picks none in both. */
export const convertDisruptionBudget: Conversion = (resource) => {
  if (isEmptySelector(resource, SELECTOR)) {
    resource.delete(SELECTOR, 'removed an empty selector, so that the budget still covers no pod');
  }
  return undefined;
};

import type { Fields } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import { dropField, isEmptySelector, keepDefault, MAX_INT32, type Conversion } from './conversion.ts';

const TEMPLATE_LABELS = ['spec', 'template', 'metadata', 'labels'];
const OWN_LABELS = ['metadata', 'labels'];
const SELECTOR = ['spec', 'selector'];

export const convertWorkload: Conversion = (resource) => {
  if (!resource.has(SELECTOR) || isSelectorWithoutTerms(resource)) {
    const labels = templateLabels(resource);
    if (Object.keys(labels).length === 0) return 'it has neither a selector nor pod labels to make one from';
    resource.set(SELECTOR, { matchLabels: labels }, 'wrote out the selector that the pod labels implied');
    warnOfChangingLabels(resource, labels);
  }
  dropField(resource, ['spec', 'rollbackTo']);
  dropField(resource, ['spec', 'templateGeneration']);
  // apps/v1beta2 had the defaults of apps/v1.
  if (resource.id.apiVersion === 'apps/v1beta2') return undefined;
  keepDefaults(resource);
  keepOwnLabels(resource);
  return undefined;
};

/** Labels that stand directly under `selector` are a mistake, but not an empty selector. */
function isSelectorWithoutTerms(resource: Resource): boolean {
  if (resource.typeAt(SELECTOR) !== 'map') return false;
  const isWellFormed = resource.keys(SELECTOR).every((key) => key === 'matchLabels' || key === 'matchExpressions');
  return isWellFormed && isEmptySelector(resource, SELECTOR);
}

/** A workload with no labels took those of its pods. */
function keepOwnLabels(resource: Resource): void {
  const labels = templateLabels(resource);
  const hasNone =
    resource.typeAt(OWN_LABELS) === 'map' ? resource.keys(OWN_LABELS).length === 0 : !resource.has(OWN_LABELS);
  if (hasNone && Object.keys(labels).length > 0)
    resource.set(OWN_LABELS, labels, 'wrote out the labels that it took from its pods');
}

/** An apply or a patch drops a null label, and a selector that held it would then match no pod. */
function templateLabels(resource: Resource): Fields {
  if (resource.typeAt(TEMPLATE_LABELS) !== 'map') return {};
  const keys = resource.keys(TEMPLATE_LABELS).filter((key) => resource.has([...TEMPLATE_LABELS, key]));
  return Object.fromEntries(keys.map((key) => [key, resource.text([...TEMPLATE_LABELS, key]) ?? '']));
}

/** The old versions let a selector change; apps/v1 does not. */
function warnOfChangingLabels(resource: Resource, labels: Fields): void {
  const changing = Object.keys(labels).filter((key) => /(?:^|\/)(?:chart|version)$/.test(key));
  if (changing.length === 0) return;
  const message = `the selector cannot change any more, and it holds ${changing.join(' and ')}`;
  const remedy =
    'Give it a selector without that label, with --patch; or upgrade with "helm fixup", which hands the pods to a new workload.';
  resource.warn(SELECTOR, message, remedy);
}

function keepDefaults(resource: Resource): void {
  const { apiVersion, kind } = resource.id;
  const isExtensions = apiVersion === 'extensions/v1beta1';
  if (kind === 'DaemonSet' || kind === 'StatefulSet') {
    keepDefault(resource, ['spec', 'updateStrategy', 'type'], 'OnDelete');
  } else if (kind === 'Deployment') {
    keepDefault(resource, ['spec', 'revisionHistoryLimit'], isExtensions ? MAX_INT32 : 2);
    if (!isExtensions) return;
    keepDefault(resource, ['spec', 'progressDeadlineSeconds'], MAX_INT32);
    if (resource.string(['spec', 'strategy', 'type']) === 'Recreate') return;
    keepDefault(resource, ['spec', 'strategy', 'rollingUpdate', 'maxSurge'], 1);
    keepDefault(resource, ['spec', 'strategy', 'rollingUpdate', 'maxUnavailable'], 1);
  }
}

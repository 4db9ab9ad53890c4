import type { Resource } from '../../../manifest/resource.ts';
import type { Fields } from '../../../yaml/value.ts';
import { dropField, keepDefault, type Conversion } from './conversion.ts';

const TEMPLATE_LABELS = ['spec', 'template', 'metadata', 'labels'];
/** What `extensions/v1beta1` stored to mean "no limit". */
const MAX_INT32 = 2 ** 31 - 1;

export const convertWorkload: Conversion = (resource) => {
  if (!resource.has(['spec', 'selector'])) {
    const labels = templateLabels(resource);
    if (Object.keys(labels).length === 0) return 'it has neither a selector nor pod labels to make one from';
    resource.set(['spec', 'selector'], { matchLabels: labels }, 'wrote out the selector that the pod labels implied');
    warnOfChangingLabels(resource, labels);
  }
  dropField(resource, ['spec', 'rollbackTo']);
  dropField(resource, ['spec', 'templateGeneration']);
  // apps/v1beta2 had the defaults of apps/v1.
  if (resource.id.apiVersion !== 'apps/v1beta2') keepDefaults(resource);
  return undefined;
};

function templateLabels(resource: Resource): Fields {
  const keys = resource.keys(TEMPLATE_LABELS);
  return Object.fromEntries(keys.map((key) => [key, resource.text([...TEMPLATE_LABELS, key]) ?? '']));
}

/** The old versions let a selector change; apps/v1 does not. */
function warnOfChangingLabels(resource: Resource, labels: Fields): void {
  const changing = Object.keys(labels).filter((key) => /(?:^|\/)(?:chart|version)$/.test(key));
  if (changing.length === 0) return;
  const message = `the selector cannot change any more, and it holds ${changing.join(' and ')}`;
  resource.warn(['spec', 'selector'], message, 'Delete the workload before an upgrade that changes that label.');
}

function keepDefaults(resource: Resource): void {
  const { apiVersion, kind } = resource.id;
  const isExtensions = apiVersion === 'extensions/v1beta1';
  if (kind === 'DaemonSet' || kind === 'StatefulSet') {
    if (resource.has(['spec', 'updateStrategy', 'type'])) return;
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

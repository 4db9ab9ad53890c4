import type { SortOrder } from '../../fixes/customise/apply-patches/options.ts';
import type { Given } from './given.ts';

/** The kinds that kustomize's legacy order puts first and last, unless the kustomization names others. */
const FIRST =
  `Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role ClusterRole
  RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass PersistentVolume
  PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget`.split(/\s+/);
const LAST = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

export function readSortOptions(field: Given): SortOrder | undefined {
  if (field.isAbsent) return undefined;
  const order = field.only(['order', 'legacySortOptions']).at('order');
  const kinds = field.at('legacySortOptions').only(['orderFirst', 'orderLast']);
  if (order.value !== 'fifo' && order.value !== 'legacy')
    order.fail(`${order.name} is neither fifo nor legacy`, 'Give one of the two.');
  if (kinds.isAbsent) return order.value === 'fifo' ? { type: 'fifo' } : { type: 'legacy', first: FIRST, last: LAST };
  if (order.value === 'fifo') kinds.fail(`${kinds.name} does nothing in the order fifo`, 'Write "order: legacy".');
  const listOf = (key: string): string[] =>
    kinds
      .at(key)
      .items()
      .map((kind) => kind.requiredText());
  return { type: 'legacy', first: listOf('orderFirst'), last: listOf('orderLast') };
}

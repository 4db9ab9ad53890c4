// Argo CD's options for one object, which are lists in annotations.
import type { Resource } from '../resource.ts';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';

export function markServerSide(resource: Resource): void {
  merge(resource, SYNC_OPTIONS, ['ServerSideApply=true']);
}

export function markNeverPruned(resource: Resource): void {
  // To Argo CD, Helm's `keep` means Delete=false but not Prune=false.
  merge(resource, SYNC_OPTIONS, ['Prune=false', 'Delete=false']);
  // Else an object that has left the output, and may not be pruned, keeps the Application OutOfSync for ever.
  merge(resource, COMPARE_OPTIONS, ['IgnoreExtraneous']);
}

/** Keeps the chart's other options, and replaces those that say otherwise. */
function merge(resource: Resource, annotation: string, wanted: readonly string[]): void {
  const present = (resource.annotation(annotation) ?? '').split(',').map((option) => option.trim());
  const nameOf = (option: string): string => option.split('=')[0] ?? '';
  const overruled = (option: string): boolean =>
    !wanted.includes(option) && wanted.map(nameOf).includes(nameOf(option));
  if (wanted.every((option) => present.includes(option)) && !present.some(overruled)) return;
  const merged = new Set([...present.filter((option) => option !== '' && !overruled(option)), ...wanted]);
  resource.set(['metadata', 'annotations', annotation], [...merged].join(','), `added ${wanted.join(', ')}`);
}

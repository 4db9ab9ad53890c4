// Argo CD's options for one object, which are lists in annotations.
import type { ObjectView } from '../../kubernetes/group-kind.ts';
import type { Resource } from '../resource.ts';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';

export function markServerSide(resource: Resource): void {
  merge(resource, SYNC_OPTIONS, ['ServerSideApply=true']);
}

/** An apply that the server refuses then deletes the object and makes it anew. Only a client-side apply can do that. */
export function markRemadeOnChange(resource: Resource): void {
  merge(resource, SYNC_OPTIONS, ['Force=true', 'ServerSideApply=false']);
}

export function hasSyncOption(object: Pick<ObjectView, 'annotation'>, option: string): boolean {
  return optionsIn(object, SYNC_OPTIONS).includes(option);
}

function optionsIn(object: Pick<ObjectView, 'annotation'>, annotation: string): string[] {
  return (object.annotation(annotation) ?? '').split(',').map((option) => option.trim());
}

export function markNeverPruned(resource: Resource): void {
  // To Argo CD, Helm's `keep` means Delete=false but not Prune=false.
  merge(resource, SYNC_OPTIONS, ['Prune=false', 'Delete=false']);
  // Else an object that has left the output, and may not be pruned, keeps the Application OutOfSync for ever.
  merge(resource, COMPARE_OPTIONS, ['IgnoreExtraneous']);
}

/** Keeps the chart's other options, and replaces those that say otherwise. */
function merge(resource: Resource, annotation: string, wanted: readonly string[]): void {
  const present = optionsIn(resource, annotation);
  const nameOf = (option: string): string => option.split('=')[0] ?? '';
  const overruled = (option: string): boolean =>
    !wanted.includes(option) && wanted.map(nameOf).includes(nameOf(option));
  if (wanted.every((option) => present.includes(option)) && !present.some(overruled)) return;
  const merged = new Set([...present.filter((option) => option !== '' && !overruled(option)), ...wanted]);
  resource.set(['metadata', 'annotations', annotation], [...merged].join(','), `added ${wanted.join(', ')}`);
}

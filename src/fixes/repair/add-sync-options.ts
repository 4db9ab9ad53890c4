import { isCrd } from '../../kubernetes/crd.ts';
import { DATA_KINDS } from '../../kubernetes/kinds.ts';
import type { Resource } from '../../manifest/resource.ts';
import type { Fix } from '../fix.ts';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';

export const addSyncOptions: Fix = {
  name: 'add-sync-options',
  run(resources, { forArgoCd, options }) {
    if (!forArgoCd) return;
    for (const resource of resources) {
      // A client-side apply copies the object into an annotation, and a large CRD does not fit in one.
      if (isCrd(resource)) merge(resource, SYNC_OPTIONS, ['ServerSideApply=true']);
      if (!options.protect || !DATA_KINDS.has(resource.groupKind)) continue;
      // To Argo CD, Helm's `keep` means Delete=false but not Prune=false.
      merge(resource, SYNC_OPTIONS, ['Prune=false', 'Delete=false']);
      // Else an object that has left the output, and may not be pruned, keeps the Application OutOfSync for ever.
      merge(resource, COMPARE_OPTIONS, ['IgnoreExtraneous']);
    }
  },
};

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

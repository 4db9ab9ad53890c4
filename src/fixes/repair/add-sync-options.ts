import { isCrd } from '../../kubernetes/crd.ts';
import { DATA_KINDS } from '../../kubernetes/kinds.ts';
import type { Resource } from '../../manifest/resource.ts';
import type { Fix } from '../fix.ts';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

export const addSyncOptions: Fix = {
  name: 'add-sync-options',
  run(resources, { forArgoCd, options }) {
    if (!forArgoCd) return;
    for (const resource of resources) {
      // A client-side apply copies the object into an annotation, and a large CRD does not fit in one.
      if (isCrd(resource)) merge(resource, ['ServerSideApply=true']);
      // To Argo CD, Helm's `keep` means Delete=false but not Prune=false.
      if (options.protect && DATA_KINDS.has(resource.groupKind)) merge(resource, ['Prune=false', 'Delete=false']);
    }
  },
};

/** Keeps the chart's other options, and replaces those that say otherwise. */
function merge(resource: Resource, wanted: readonly string[]): void {
  const present = (resource.annotation(SYNC_OPTIONS) ?? '').split(',').map((option) => option.trim());
  const nameOf = (option: string): string => option.split('=')[0] ?? '';
  const overruled = (option: string): boolean =>
    !wanted.includes(option) && wanted.map(nameOf).includes(nameOf(option));
  if (wanted.every((option) => present.includes(option)) && !present.some(overruled)) return;
  const merged = new Set([...present.filter((option) => option !== '' && !overruled(option)), ...wanted]);
  resource.set(['metadata', 'annotations', SYNC_OPTIONS], [...merged].join(','), `added ${wanted.join(', ')}`);
}

import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../../findings/path.ts';
import { someOf } from '../../../findings/words.ts';
import { MANAGED_BY } from '../../../kubernetes/annotations.ts';
import type { Reader } from '../../../manifest/reader.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { InstalledJobs } from '../../shared/installed-jobs.ts';
import { placesIn } from './places.ts';
import { checkSelection } from './selection.ts';
import type { Labels } from '../../shared/label-selectors.ts';

const POD_SPEC: Path = ['spec', 'template', 'spec'];

export const addMetadata: Fix = {
  name: 'add-metadata',
  isAsked: ({ labels, annotations }) => labels.size + annotations.size > 0,
  run(resources, context) {
    const { labels, annotations } = context.options;
    const places = resources.flatMap(placesIn);
    if (labels.size > 0) checkSelection(resources, places, labels, context.namespace.name);
    if ((labels.get(MANAGED_BY) ?? 'Helm') !== 'Helm' && !context.forArgoCd)
      context.warn(`Helm sets ${MANAGED_BY} back to Helm on each object that it installs`, 'Choose another key.');
    const jobs = new InstalledJobs(context);
    for (const place of places) {
      const { resource } = place;
      const twin = place.isOwn || resource.isNamedBy(context.options.recreate) ? undefined : jobs.twinOf(resource);
      // Where the pod's spec changes as well, the Job has to be made anew anyway.
      const frozen = twin && isDeepStrictEqual(twin.get(POD_SPEC), resource.get(POD_SPEC)) ? twin : undefined;
      for (const [map, pairs, option] of [
        [place.labels, labels, '--label'],
        [place.annotations, annotations, '--annotation'],
      ] as const) {
        if (map === 'unreachable') warnOfUnreached(resource, pairs, option);
        else if (map) write(resource, map, pairs, frozen, option);
      }
    }
  },
};

/** A pair that stands somewhere in the spec was put there for the pods, by the chart's values or a patch. */
function warnOfUnreached(resource: Resource, pairs: Labels, option: string): void {
  const missing = new Set(pairs.keys());
  resource.walk([...missing], (path, text) => {
    const key = String(path.at(-1));
    if (text !== undefined && text === pairs.get(key)) missing.delete(key);
    return path[0] === 'spec';
  });
  if (missing.size === 0) return;
  resource.warn(
    ['spec'],
    `${option} ${someOf([...missing])} may not reach the pods that an operator makes from this`,
    "If the kind has a field for that, set it with the chart's values or a --patch.",
  );
}

/** `frozen` is the installed Job whose template this must equal. */
function write(resource: Resource, map: Path, pairs: Labels, frozen: Reader | undefined, option: string): void {
  const spared: string[] = [];
  for (const [key, wanted] of pairs) {
    const value = frozen ? frozen.string([...map, key]) : wanted;
    if (value !== undefined) resource.set([...map, key], value, `set by ${option}`);
    if (value !== wanted) spared.push(key);
  }
  if (spared.length === 0) return;
  resource.warn(
    map,
    `${option} ${someOf(spared)} did not reach the pods: the Job is in the release, and its pod template cannot change`,
    `To run the Job again with it, upgrade once with --drop Job/${resource.id.name}, and once without.`,
  );
}

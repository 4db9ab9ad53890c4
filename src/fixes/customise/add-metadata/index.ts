import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../../findings/path.ts';
import { someOf } from '../../../findings/words.ts';
import { InstalledJobs } from '../../../manifest/installed-jobs.ts';
import { podMetadataOf, podSpecsIn } from '../../../manifest/pod-specs.ts';
import type { Reader } from '../../../manifest/reader.ts';
import type { Resource } from '../../../manifest/resource.ts';
import type { Fix } from '../../fix.ts';
import { checkSelection, type Labelled } from './selection.ts';
import { labelsAt, type Labels } from './selectors.ts';

const MANAGED_BY = 'app.kubernetes.io/managed-by';
const JOB_METADATA: Path = ['spec', 'jobTemplate', 'metadata'];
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
    const jobs = new InstalledJobs(context.stored);
    for (const { resource, metadata } of places) {
      const twin = metadata.length > 1 ? jobs.twinOf(resource) : undefined;
      // Where the pod's spec changes as well, the Job has to be made anew anyway.
      const frozen = twin && isDeepStrictEqual(twin.get(POD_SPEC), resource.get(POD_SPEC)) ? twin : undefined;
      write(resource, [...metadata, 'labels'], labels, frozen, '--label');
      if (metadata !== JOB_METADATA) write(resource, [...metadata, 'annotations'], annotations, frozen, '--annotation');
    }
  },
};

function placesIn(resource: Resource): Labelled[] {
  const templates = podSpecsIn(resource)
    .map((podSpec) => podMetadataOf(resource, podSpec) ?? [])
    .filter((metadata) => metadata.length > 1);
  // A CronJob's Jobs take their pods' labels, unless their template has some of its own.
  const labelsItsJobs =
    resource.groupKind === 'CronJob.batch' && labelsAt(resource, [...JOB_METADATA, 'labels']).size > 0;
  return [
    { resource, metadata: ['metadata'], kind: resource.id.kind.toLowerCase() },
    ...(labelsItsJobs ? [{ resource, metadata: JOB_METADATA, kind: 'job' }] : []),
    ...templates.map((metadata) => ({ resource, metadata, kind: 'pod' })),
  ];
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

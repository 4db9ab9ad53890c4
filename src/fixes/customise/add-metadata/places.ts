// Where an object takes labels and annotations: for itself, and for the Jobs and pods that are made from it.
import type { Path } from '../../../findings/path.ts';
import { BY_CONVENTION, OPERATOR_PODS, SIGNS_OF_PODS } from '../../../kubernetes/operator-pods.ts';
import { isPolicy } from '../../../kubernetes/pod-specs.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { Resource } from '../../resource.ts';
import { podMetadataOf, podSpecsIn } from '../../shared/pod-specs.ts';
import { labelsAt } from '../../shared/label-selectors.ts';

/** A map that is undefined is not needed there, and one that is `unreachable` is needed and has no known field. */
export interface MetadataPlace {
  readonly resource: Resource;
  /** Of what gets them, in lower case. */
  readonly kind: string;
  readonly isOwn?: true;
  readonly labels?: Path | 'unreachable';
  readonly annotations?: Path | 'unreachable';
}

const JOB_LABELS: Path = ['spec', 'jobTemplate', 'metadata', 'labels'];

export function placesIn(resource: Resource): MetadataPlace[] {
  // A CronJob's Jobs take their pods' labels, unless their template has some of its own.
  const labelsItsJobs = resource.groupKind === 'CronJob.batch' && labelsAt(resource, JOB_LABELS).size > 0;
  return [
    { resource, kind: resource.id.kind.toLowerCase(), isOwn: true, ...mapsIn(['metadata']) },
    ...(labelsItsJobs ? [{ resource, kind: 'job', labels: JOB_LABELS }] : []),
    ...podMapsIn(resource).map((maps) => ({ resource, kind: 'pod', ...maps })),
  ];
}

type Maps = Pick<MetadataPlace, 'labels' | 'annotations'>;

function mapsIn(metadata: Path): Maps {
  return { labels: [...metadata, 'labels'], annotations: [...metadata, 'annotations'] };
}

function podMapsIn(resource: Resource): Maps[] {
  const followsConvention = resource.typeAt(['spec', 'podMetadata']) === 'map';
  const rows = OPERATOR_PODS.get(resource.groupKind) ?? (followsConvention ? BY_CONVENTION : undefined);
  if (rows) {
    return rows.flatMap(({ part, labels, annotations }) =>
      resource.find(part).map((at) => ({
        labels: labels === 'inherited' ? undefined : labels ? [...at, ...labels] : 'unreachable',
        annotations: annotations ? [...at, ...annotations] : 'unreachable',
      })),
    );
  }
  const podSpecs = podSpecsIn(resource);
  const templates = podSpecs.map((spec) => podMetadataOf(resource, spec) ?? []).filter(({ length }) => length > 1);
  if (templates.length > 0 || isBuiltIn(resource.id) || isPolicy(resource.id.apiVersion)) return templates.map(mapsIn);
  const hasPods = podSpecs.length > 0 || SIGNS_OF_PODS.some((key) => resource.has(['spec', key]));
  return hasPods ? [{ labels: 'unreachable', annotations: 'unreachable' }] : [];
}

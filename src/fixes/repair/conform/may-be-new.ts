// The bundled table may be older than the target. A field that the table lacks may then be one that works.
import { distance } from 'fastest-levenshtein';
import type { Path } from '../../../findings/path.ts';
import { KUBERNETES_VERSION } from '../../../kubernetes/schemas/table.ts';
import type { Conforming } from './repairs.ts';

/** A field that its schema lacks. */
export interface Undeclared {
  readonly path: Path;
  /** The Go type of the map that holds it. */
  readonly holder: string | undefined;
}

/** Types that no release of Kubernetes adds a field to. */
const SETTLED_TYPE = /^(?:ObjectMeta|OwnerReference|LabelSelector(?:Requirement)?|LocalObjectReference)$/;
const SETTLED_GROUP = /\.rbac\.authorization\.k8s\.io$/;
/** Kubernetes' API conventions allow no other name for a new field. */
const FIELD_NAME = /^[a-z][a-zA-Z\d]*$/;
/** A new field may well be an old one's name with a word more, but not with two letters changed. */
const MOST_SLIPS = 2;

/** `places` are where the field may have been meant to stand. */
export function mayBeNew(conforming: Conforming, { path, holder }: Undeclared, places: readonly Path[]): boolean {
  const { resource, source, context } = conforming;
  if (source.from !== 'table' || minorOf(context.kubeVersion) <= minorOf(KUBERNETES_VERSION)) return false;
  if (SETTLED_TYPE.test(holder ?? '') || SETTLED_GROUP.test(resource.groupKind) || path.includes('openAPIV3Schema'))
    return false;
  // Null sets nothing, whatever the field means.
  if (!resource.has(path)) return false;
  const key = String(path.at(-1));
  const isSlip = (place: Path): boolean =>
    distance(key.toLowerCase(), String(place.at(-1)).toLowerCase()) <= MOST_SLIPS;
  return FIELD_NAME.test(key) && !places.some(isSlip);
}

/** A version that is not known may be any. */
function minorOf(version = ''): number {
  return Number(/^v?1\.(\d+)/.exec(version)?.[1] ?? Infinity);
}

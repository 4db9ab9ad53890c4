import { isEmpty, merge, omit, omitBy } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { FILENAME_MARKER } from '../kubernetes/origin.ts';
import { marksOf, type ReleaseId } from '../kubernetes/ownership.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import type { KubeObject } from './object.ts';

/** An object of a manifest beside the live one. Its id has a namespace exactly if its kind has one. */
export interface Placed {
  readonly id: ObjectId;
  readonly object: KubeObject;
  readonly live: LiveObject | undefined;
}

/** What Helm sends for an object. It marks no hook, so give a release only for the others. */
export function bodyOf(object: KubeObject, { apiVersion, kind, namespace }: ObjectId, release?: ReleaseId): Fields {
  const data = object.get([]) as Fields;
  const own = withoutMarker(isFields(data.metadata) ? data.metadata : {});
  const metadata = { ...omit(own, 'namespace'), ...(namespace && { namespace }) };
  return { ...data, apiVersion, kind, ...merge({}, { metadata }, release && marksOf(release)) };
}

/** Helm 4 takes its note of the template off again after the post-renderer. */
function withoutMarker(metadata: Fields): Fields {
  const { annotations, ...rest } = metadata;
  if (!isFields(annotations) || !(FILENAME_MARKER in annotations)) return metadata;
  const others = omitBy(annotations, (_, key) => key === FILENAME_MARKER);
  return isEmpty(others) ? rest : { ...rest, annotations: others };
}

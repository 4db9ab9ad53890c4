import { merge, omit } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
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
  const metadata = {
    ...omit(isFields(data.metadata) ? data.metadata : {}, 'namespace'),
    ...(namespace && { namespace }),
  };
  return { ...data, apiVersion, kind, ...merge({}, { metadata }, release && marksOf(release)) };
}

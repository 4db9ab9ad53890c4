// The marks by which Helm knows a release's objects.
import { omit } from 'lodash-es';
import type { Fields } from '../yaml/value.ts';
import { MANAGED_BY, RELEASE_NAME, RELEASE_NAMESPACE } from './annotations.ts';
import type { LiveObject } from './live-object.ts';

export interface ReleaseId {
  readonly name: string;
  readonly namespace: string;
}

export function marksOf({ name, namespace }: ReleaseId): Fields {
  return {
    metadata: {
      labels: { [MANAGED_BY]: 'Helm' },
      annotations: { [RELEASE_NAME]: name, [RELEASE_NAMESPACE]: namespace },
    },
  };
}

/** Helm puts the marks on what it sends, and not into the manifest that it stores. */
export function withoutMarks(body: Fields): Fields {
  const metadata = body.metadata as Record<string, Fields>;
  const labels = omit(metadata.labels, MANAGED_BY);
  const annotations = omit(metadata.annotations, [RELEASE_NAME, RELEASE_NAMESPACE]);
  return { ...body, metadata: { ...metadata, labels, annotations } };
}

/** `shop in prod`, where a live object bears a release's name. */
export function ownerOf({ metadata: { annotations = {} } }: LiveObject): string | undefined {
  return annotations[RELEASE_NAME] && `${annotations[RELEASE_NAME]} in ${annotations[RELEASE_NAMESPACE]}`;
}

export function namesRelease(live: LiveObject, { name, namespace }: ReleaseId): boolean {
  return ownerOf(live) === `${name} in ${namespace}`;
}

/** Whether Helm takes it into the release unasked. */
export function belongsTo(live: LiveObject, release: ReleaseId): boolean {
  return namesRelease(live, release) && live.metadata.labels?.[MANAGED_BY] === 'Helm';
}

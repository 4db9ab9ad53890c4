// The marks by which Helm knows a release's objects.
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

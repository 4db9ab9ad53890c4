// The marks by which Helm knows a release's objects, and the hooks that it runs.
import { merge, omit } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { HOOK, MANAGED_BY, RELEASE_NAME, RELEASE_NAMESPACE } from '../kubernetes/annotations.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { KubeObject } from '../manifest/object.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import type { ReleaseId } from './facts.ts';

export function marksOf({ name, namespace }: ReleaseId): Fields {
  return {
    metadata: {
      labels: { [MANAGED_BY]: 'Helm' },
      annotations: { [RELEASE_NAME]: name, [RELEASE_NAMESPACE]: namespace },
    },
  };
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

export function listIn(object: KubeObject, annotation: string): string[] {
  return (
    object
      .annotation(annotation)
      ?.split(',')
      .map((word) => word.trim().toLowerCase()) ?? []
  );
}

/** When a hook runs in this command: `pre-upgrade`, `post-upgrade`, both or never. */
export function eventsOf(hook: KubeObject, verb: string): string[] {
  return listIn(hook, HOOK).filter((event) => event === `pre-${verb}` || event === `post-${verb}`);
}

// How Argo CD marks the live objects of an Application.
import type { ObjectId } from '../findings/finding.ts';
import { groupOf } from './group-kind.ts';
import type { LiveObject } from './live-object.ts';

export const TRACKING_ID = 'argocd.argoproj.io/tracking-id';
const INSTALLATION_ID = 'argocd.argoproj.io/installation-id';

export interface Application {
  /** `NAMESPACE_NAME` for one outside Argo CD's own namespace. */
  readonly name: string;
  /** That of its destination. */
  readonly namespace: string | undefined;
  /** The `installationID` of its Argo CD, where several share a cluster. */
  readonly installation: string | undefined;
  /** Whether the sidecar may read its live objects. */
  readonly hasCluster: boolean;
}

export function trackingId({ name }: Pick<Application, 'name'>, id: ObjectId): string {
  return `${name}:${groupOf(id.apiVersion)}/${id.kind}:${id.namespace ?? ''}/${id.name}`;
}

/** The mark must name the object too: a controller that copies an object copies its annotations. */
export function isTrackedBy(application: Application, live: LiveObject): boolean {
  const { name, namespace, annotations = {} } = live.metadata;
  if (application.installation && annotations[INSTALLATION_ID] !== application.installation) return false;
  const mark = annotations[TRACKING_ID] ?? '';
  // An object with no namespace has the destination's there, as that was at the last sync.
  const marked = namespace ?? /^[^:]*:[^:]*:([^/]*)\//.exec(mark)?.[1];
  return mark === trackingId(application, { apiVersion: live.apiVersion, kind: live.kind, namespace: marked, name });
}

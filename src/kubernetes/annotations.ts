import type { ObjectView } from './group-kind.ts';
import { FILENAME_MARKER } from './origin.ts';

export const RESOURCE_POLICY = 'helm.sh/resource-policy';
export const HOOK = 'helm.sh/hook';
export const HOOK_DELETE_POLICY = 'helm.sh/hook-delete-policy';
export const RELEASE_NAME = 'meta.helm.sh/release-name';
export const RELEASE_NAMESPACE = 'meta.helm.sh/release-namespace';
/** The label that goes with those two. */
export const MANAGED_BY = 'app.kubernetes.io/managed-by';
/** On a StatefulSet whose `whenDeleted: Retain` is our edit, which tells it from the chart's own. */
export const RETAINS_CLAIMS = 'helm-fixup/retains-claims';
/** On a Secret: the keys whose value was only in the live Secret when it was first kept, with commas between them. */
export const SET_BY_HAND = 'helm-fixup/set-by-hand';
/** On a CRD outside any release: the name and version of the chart that wrote it, as `shop 1.2.0`. */
export const WRITTEN_BY = 'helm-fixup/written-by';
/** On a pod template: the digest that --checksums gives it. */
export const CHECKSUM = 'helm-fixup/checksum';
/** Holds a copy of the whole object, and so of a Secret's data. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** cert-manager's keys whose value is `namespace/name`. */
export const CA_INJECTION = /^(?:cert-manager\.io|certmanager\.k8s\.io)\/inject-ca-from(?:-secret)?$/;

export function isHelmAnnotation(key: string): boolean {
  return key.startsWith('helm.sh/') || key.startsWith('meta.helm.sh/') || key === FILENAME_MARKER;
}

export function isHook(object: ObjectView): boolean {
  return object.annotation(HOOK) !== undefined;
}

/** Whether Helm leaves the object when it is missing from an upgrade, or at an uninstall. */
export function isMarkedKeep(object: ObjectView): boolean {
  return object.annotation(RESOURCE_POLICY) === 'keep';
}

/** For the `type` of a Secret: whether it is one of our own records, such as a release's options. */
export function isOurSecretType(type: unknown): boolean {
  return typeof type === 'string' && type.startsWith('helm-fixup/');
}

// The body of a server-side apply, given what is live.
import { commandLine } from '../../findings/words.ts';
import { CA_INJECTION, RELEASE_NAME, RELEASE_NAMESPACE, RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import { CONVERSION_CLIENT, DUMMY_CA_BUNDLE } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { standaloneCopy } from '../../manifest/standalone.ts';
import { toJson } from '../../yaml/edit/write.ts';
import { caBundleOf, FIELD_MANAGER, type CrdObject } from './crd-object.ts';

/** As much of the release as is known. */
export interface Release {
  readonly name: string | undefined;
  readonly namespace: string | undefined;
}

const CA_BUNDLE = [...CONVERSION_CLIENT, 'caBundle'];
/** What `kubectl get` and controller-gen leave in a file, and the server owns. */
const SERVER_FIELDS = ['namespace', 'creationTimestamp', 'resourceVersion', 'uid', 'generation', 'managedFields'];

/** `leavesRelease`: the guard has let this CRD out of a release on the promise that we mark it. */
export function applyBody(crd: KubeObject, live: CrdObject | undefined, leavesRelease: boolean): string {
  const copy = standaloneCopy(crd);
  for (const path of [['status'], ...SERVER_FIELDS.map((key) => ['metadata', key])]) copy.delete(path);
  const annotations = live?.metadata.annotations ?? {};
  // A mark of ours that a later apply left out would be removed by the server.
  const needsKeep = leavesRelease || RELEASE_NAME in annotations || annotations[RESOURCE_POLICY] === 'keep';
  if (live && needsKeep) copy.set(['metadata', 'annotations', RESOURCE_POLICY], 'keep');
  const keys = [...Object.keys(annotations), ...copy.keys(['metadata', 'annotations'])];
  const isInjected = keys.some((key) => CA_INJECTION.test(key)) && caBundleOf(live) !== undefined;
  const ours = copy.string(CA_BUNDLE);
  // Forcing ours would overwrite the injected one. One that is the same is sent, in case we are its only owner.
  if (ours !== caBundleOf(live) && (isInjected || (caBundleOf(live) && (!ours || ours === DUMMY_CA_BUNDLE))))
    copy.delete(CA_BUNDLE);
  return toJson(copy.get([]) ?? null);
}

export function refuseIfOwnedElsewhere(crd: KubeObject, live: CrdObject, release: Release): void {
  const { annotations = {}, managedFields = [] } = live.metadata;
  const [name, namespace] = [annotations[RELEASE_NAME], annotations[RELEASE_NAMESPACE]];
  // A release that has moved to --crds apply leaves its name behind on CRDs that it no longer holds.
  const handedOver =
    annotations[RESOURCE_POLICY] === 'keep' && managedFields.some(({ manager }) => manager === FIELD_MANAGER);
  const differs = (ours: string | undefined, theirs: string | undefined): boolean =>
    Boolean(ours && theirs && ours !== theirs);
  if (handedOver || !(differs(release.name, name) || differs(release.namespace, namespace))) return;
  const disown = commandLine([
    'kubectl',
    'annotate',
    `crd/${crd.id.name}`,
    `${RELEASE_NAME}-`,
    `${RELEASE_NAMESPACE}-`,
  ]);
  const remedy = `Leave it to that release with --crds omit. If that release is gone, run: ${disown}`;
  crd.fail([], `the live CRD belongs to the release ${name} in ${namespace}`, remedy);
}

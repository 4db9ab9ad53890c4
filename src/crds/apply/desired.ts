// The body of a server-side apply, given what is live.
import { CA_INJECTION, RELEASE_NAME, RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import { DUMMY_CA_BUNDLE } from '../../kubernetes/crd.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { standaloneCopy } from '../../manifest/standalone.ts';
import type { Fields } from '../../yaml/value.ts';
import { CA_BUNDLE, caBundleOf, type CrdObject } from './crd-object.ts';

/** What `kubectl get` and controller-gen leave in a file, and the server owns. */
const SERVER_FIELDS = ['namespace', 'creationTimestamp', 'resourceVersion', 'uid', 'generation', 'managedFields'];

/** `leavesRelease`: the guard has let this CRD out of a release on the promise that we mark it. */
export function applyBody(crd: KubeObject, live: CrdObject | undefined, leavesRelease: boolean): Fields {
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
  return { apiVersion: crd.id.apiVersion, kind: crd.id.kind, ...(copy.get([]) as Fields) };
}

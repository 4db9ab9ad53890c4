// Warns of custom resources that cannot be made in the release that they are in.
import type { ObjectId } from '../findings/finding.ts';
import type { Resource } from '../fixes/resource.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { KubeObject } from '../manifest/object.ts';
import { isFromCrdsFolder } from '../manifest/stream.ts';
import { objectsNeedingCrd, objectsNeedingWebhook, type WebhookKind } from './release-needs.ts';

const CRDS_FIRST =
  'Use "helm fixup install" or --crds apply; or install the CRDs first from --crds-chart, then this release with --crds omit.';
const TWO_STEPS =
  'Use "helm fixup install", which waits for the webhook. Or install without this object (--drop, or the values), and upgrade once the operator is ready';

const WEBHOOK_WARNINGS: Readonly<Record<WebhookKind, readonly [message: string, remedy: string]>> = {
  admission: [
    'an admission webhook of the same release must accept it, and is not running during a first install',
    `${TWO_STEPS}. Or set the webhook's failurePolicy to Ignore, in the values or with --patch.`,
  ],
  conversion: [
    'a conversion webhook of the same release must convert it, and is not running during a first install',
    `${TWO_STEPS}. Or write it in the CRD's storage version, in the values or with --patch.`,
  ],
};

/** `resources` has the CRDs that have left the stream too: they still tell plurals and conversions. */
export function warnOfInstallOrder(
  resources: readonly Resource[],
  takenIn: ReadonlySet<KubeObject>,
  installed: readonly ObjectId[],
): void {
  const isInstalled = among(installed);
  const staying = resources.filter((resource) => !resource.dropped);
  const isNew = (resource: Resource): boolean => !isInstalled(resource.id);
  const newCrds = staying.filter(
    (crd) => isNew(crd) && (takenIn.has(crd.object) || !isFromCrdsFolder(crd.source ?? '')),
  );
  const needCrd = objectsNeedingCrd(staying, newCrds);
  // A webhook whose Service the release holds already has had its time to start.
  const starting = staying.filter((resource) => resource.groupKind !== 'Service' || isNew(resource));
  const needWebhook = objectsNeedingWebhook(starting, resources);

  for (const resource of staying.filter(isNew)) {
    if (needCrd.has(resource)) {
      const message = 'its CRD is in the same release, so a first install fails with "no matches for kind"';
      resource.warn(undefined, message, CRDS_FIRST);
    }
    const webhook = needWebhook.get(resource);
    if (webhook) resource.warn(undefined, ...WEBHOOK_WARNINGS[webhook]);
  }
}

/** A release that was installed without us may have stored an object with no namespace. */
function among(ids: readonly ObjectId[]): (id: ObjectId) => boolean {
  const keys = new Set(ids.map(objectKey));
  return (id) => keys.size > 0 && (keys.has(objectKey(id)) || keys.has(objectKey({ ...id, namespace: undefined })));
}

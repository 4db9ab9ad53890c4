// CRDs that are in the release, and that Helm itself will apply.
import { merge, pick } from 'lodash-es';
import { unlessForbidden } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import { refuseCrdChanges } from '../../guard/crd-change.ts';
import { MANAGED_BY, RELEASE_NAME, RELEASE_NAMESPACE } from '../../kubernetes/annotations.ts';
import { HELM_MANAGER } from '../../kubernetes/live-object.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { byName } from '../../manifest/standalone.ts';
import type { CrdPatch, CrdWrite } from '../../plan/crd-write.ts';
import type { Fields } from '../../yaml/value.ts';
import { asCrd, crdId } from './crd-object.ts';
import { applyBody } from './desired.ts';
import { leftoversOf } from './leftovers.ts';
import { sendPatch } from './patches.ts';
import { judgeByStoredObjects, type Judged } from './stored-objects.ts';
import { about } from './write.ts';

export interface TemplatedCrds {
  /** Those that are new to the release, or differ from the stored revision's. */
  readonly crds: readonly KubeObject[];
  readonly cluster: Cluster;
  readonly settings: { readonly guard: boolean };
}

const HELMS_MARKS = [
  ['metadata', 'annotations', RELEASE_NAME],
  ['metadata', 'annotations', RELEASE_NAMESPACE],
  ['metadata', 'labels', MANAGED_BY],
];

/** Refuses a change that would lose data. Gives the migrations that must come before Helm. */
export async function judgeTemplatedCrds({ crds, cluster, settings }: TemplatedCrds): Promise<CrdWrite[]> {
  const current = [...byName(crds.filter(({ id }) => id.apiVersion.endsWith('/v1')))];
  const judged = await Promise.all(
    current.map(([name, crd]) => about(name, 'nothing was written', judge(name, crd, cluster, settings.guard))),
  );
  const live = judged.flatMap((each) => each ?? []);
  refuseCrdChanges(live, '');
  return live.flatMap(({ name, live, migration }) =>
    migration ? { name, live, stored: live, migration, patches: [] } : [],
  );
}

async function judge(
  name: string,
  crd: KubeObject,
  cluster: Cluster,
  guards: boolean,
): Promise<(Judged & { live: Fields }) | undefined> {
  // Helm cannot change a CRD that its user may not read.
  const live = await unlessForbidden(cluster.get(crdId(name)), undefined);
  if (!live) return undefined;
  const parsed = asCrd(live);
  const wanted = applyBody(crd, parsed, false);
  const replacement = { name, live: parsed, wanted, leftovers: leftoversOf(parsed, wanted, []) };
  // Under any other manager's name, Helm 4's next change to the versions would be a conflict.
  const body = merge({}, wanted, pick(live, HELMS_MARKS));
  const asHelm: CrdPatch = { type: 'apply', manager: HELM_MANAGER, body };
  const judged = await judgeByStoredObjects(replacement, asHelm, guards, cluster);
  if (judged.migration?.interim) await sendPatch(cluster, name, judged.migration.interim, true);
  return { ...judged, live };
}

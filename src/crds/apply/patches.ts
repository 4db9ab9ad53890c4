// The patches that bring one CRD to what the chart says.
import { cloneDeep, get, pick, set, unset } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import type { Path } from '../../findings/path.ts';
import { RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import { HELM_MANAGER, OUR_MANAGER } from '../../kubernetes/live-object.ts';
import type { CrdPatch } from '../../plan/crd-write.ts';
import type { Fields, Value } from '../../yaml/value.ts';
import { crdId } from './crd-object.ts';

/** An annotation that is set and taken off again, only so that the API server sees the CRD change. */
export const NUDGE = 'helm-fixup/nudge';

const CONFLICT_TRIES = 5;
const KEEP = ['metadata', 'annotations', RESOURCE_POLICY];

export function annotating(annotations: Fields): CrdPatch {
  return { type: 'merge', manager: OUR_MANAGER, body: { metadata: { annotations } } };
}

/**
 * In order. The first makes the whole change to the spec, so a dry run of it tells whether the server takes that.
 * `asHelm`: Helm 4 applies the files of crds/ on each install, and stops at a field that differs and is not its own.
 */
export function patchesFor(wanted: Fields, leftovers: readonly Path[], asHelm: boolean): [CrdPatch, ...CrdPatch[]] {
  const applies: [CrdPatch, ...CrdPatch[]] = asHelm
    ? appliesAsHelm(wanted)
    : [{ type: 'apply', manager: OUR_MANAGER, body: wanted }];
  if (leftovers.length === 0) return applies;
  // In one step, since a conversion's strategy and its webhook are valid only together.
  const body = cloneDeep(pick(wanted, 'spec'));
  for (const path of leftovers) set(body, path, null);
  return [{ type: 'merge', manager: OUR_MANAGER, body }, ...applies];
}

/** Under our own name we then hold only the mark, which Helm's next apply would take off. */
function appliesAsHelm(wanted: Fields): [CrdPatch, CrdPatch] {
  const [helms, ours] = [cloneDeep(wanted), pick(wanted, 'apiVersion', 'kind', 'metadata.name') as Fields];
  const keep = get(wanted, KEEP) as Value | undefined;
  if (keep !== undefined) set(ours, KEEP, keep);
  unset(helms, KEEP);
  return [
    { type: 'apply', manager: HELM_MANAGER, body: helms },
    { type: 'apply', manager: OUR_MANAGER, body: ours },
  ];
}

/** Two first applies of one CRD may meet, and the later then gets a 409. */
export async function sendPatch(cluster: Cluster, name: string, patch: CrdPatch, dryRun = false): Promise<Fields> {
  const { type, manager, body } = patch;
  const options = { manager, dryRun, force: type === 'apply', strict: type === 'merge' };
  for (let tries = 1; ; tries++) {
    try {
      return await cluster.patch(crdId(name), type, body, options);
    } catch (error) {
      if (!(error instanceof ClusterFailure && error.status === 409) || tries === CONFLICT_TRIES) throw error;
    }
  }
}

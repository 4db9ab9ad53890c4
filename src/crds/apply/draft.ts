// What writing one CRD would take, and what the server would make of it.
import { get, isEqual, merge, omitBy, pick, set } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import type { Path } from '../../findings/path.ts';
import type { AnnotationGlobs } from '../../fixes/fix.ts';
import { isUnwanted } from '../../fixes/repair/strip-annotations/faults.ts';
import { RELEASE_NAME, WRITTEN_BY } from '../../kubernetes/annotations.ts';
import { DUMMY_CA_BUNDLE } from '../../kubernetes/crd.ts';
import { OUR_MANAGER, type LiveObject } from '../../kubernetes/live-object.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { CrdPatch } from '../../plan/crd-write.ts';
import type { Fields } from '../../yaml/value.ts';
import { asCrd, CA_BUNDLE, caBundleOf, crdId, isEstablished, type CrdObject } from './crd-object.ts';
import { applyBody } from './desired.ts';
import { leftoversOf } from './leftovers.ts';
import { NUDGE, patchesFor, sendPatch } from './patches.ts';
import { stampOf, type CrdOrigin } from './sharing.ts';
import { versionsOf, withStoredVersions, type CrdReplacement } from './stored-objects.ts';

export interface Drafting {
  readonly cluster: Cluster;
  readonly origin: CrdOrigin;
  /** The names of those that are leaving a release. */
  readonly mustKeep?: ReadonlySet<string | undefined>;
  /** By the name of the CRD, the annotations that were taken off it. `settings` has the options that chose them. */
  readonly strippedAnnotations?: ReadonlyMap<string | undefined, readonly string[]>;
  readonly settings: AnnotationGlobs;
}

export interface CrdDraft {
  readonly name: string;
  readonly crd: KubeObject;
  readonly live?: LiveObject;
  /** Where it is live. */
  readonly replacement?: CrdReplacement;
  readonly patches: readonly [CrdPatch, ...CrdPatch[]];
  /** The CRD as the server would store it, or the server's refusal to show or to take it. */
  readonly outcome: Fields | ClusterFailure;
  readonly changes: boolean;
}

const STAMP = ['metadata', 'annotations', WRITTEN_BY];

export async function draft(name: string, crd: KubeObject, job: Drafting): Promise<CrdDraft> {
  const { cluster, origin } = job;
  const found = await cluster.get(crdId(name)).catch(asOutcome);
  const live = found instanceof ClusterFailure ? undefined : found;
  const parsed = live && asCrd(live);
  const wanted = applyBody(crd, parsed, job.mustKeep?.has(name) ?? false);
  const stripped = job.strippedAnnotations?.get(name) ?? [];
  const leftovers = parsed ? [...leftoversOf(parsed, wanted, stripped), ...faultsOf(parsed, crd, stripped, job)] : [];
  const isSame = parsed && leftovers.length === 0 && holdsAllOf(live, wanted);
  if (origin.chart) set(wanted, STAMP, stampOf(origin.chart));
  // What Helm applied for a release holds that release's name, which an apply as Helm would take off.
  const wasInRelease = parsed?.metadata.annotations[RELEASE_NAME] !== undefined;
  const patches = patchesFor(
    wanted,
    leftovers,
    (origin.kind === 'folder' || origin.fromCrdsFolder.has(crd)) && !wasInRelease,
  );
  const replacement = parsed && { name, live: parsed, wanted, leftovers };
  const common = { name, crd, live, replacement, patches };
  if (found instanceof ClusterFailure) return { ...common, outcome: found, changes: true };

  // Our entry among its field managers is what says that a release has handed it over.
  const lacksOurEntry = job.mustKeep?.has(name) && wasInRelease && !hasManager(parsed, OUR_MANAGER);
  const isDue = !parsed || !isEstablished(parsed) || Boolean(lacksOurEntry);
  if (isSame && !isDue) return { ...common, outcome: live, changes: false };
  const tried = replacement ? withStoredVersions(patches[0], replacement) : patches[0];
  const outcome = await sendPatch(cluster, name, tried, true).then((reply) => completed(reply, wanted), asOutcome);
  const changes = isDue || outcome instanceof ClusterFailure || !isEqual(contentOf(live), contentOf(outcome));
  return { ...common, outcome, changes };
}

/** A server that does not answer stops the run at once. */
function asOutcome(error: unknown): ClusterFailure {
  if (error instanceof ClusterFailure && error.status) return error;
  throw error;
}

function hasManager(live: CrdObject | undefined, name: string): boolean {
  return live?.metadata.managedFields.some(({ manager }) => manager === name) ?? false;
}

/** What a fix took off the chart's CRD, and the live one still has. An apply leaves it if another manager wrote it. */
function faultsOf(live: CrdObject, crd: KubeObject, stripped: readonly string[], { settings }: Drafting): Path[] {
  const annotations = Object.entries(live.metadata.annotations)
    .filter(([key, value]) => key === NUDGE || (stripped.includes(key) && isUnwanted(key, value, settings)))
    .map(([key]) => ['metadata', 'annotations', key]);
  const hasDummy = caBundleOf(live) === DUMMY_CA_BUNDLE && crd.has(CA_BUNDLE.slice(0, -1)) && !crd.has(CA_BUNDLE);
  return hasDummy ? [...annotations, CA_BUNDLE] : annotations;
}

/**
 * Whether an apply would surely change nothing. That spares the dry run, which is slow for a large CRD. A label or an
 * annotation that only the live one has may be from our own last apply, and so go.
 */
function holdsAllOf(live: Fields, wanted: Fields): boolean {
  const [now, next] = [contentOf(live), contentOf(wanted)];
  const { kind } = asCrd(live).spec.names;
  const defaults = {
    conversion: { strategy: 'None' },
    names: { singular: kind.toLowerCase(), listKind: `${kind}List` },
  };
  return isEqual(now, merge({ spec: defaults }, next));
}

/** The dry run was of the first patch only, and had the dropped versions in it. */
function completed(reply: Fields, wanted: Fields): Fields {
  const stored = merge({}, reply, pick(wanted, 'metadata.labels', 'metadata.annotations'));
  const [all, own] = [stored, wanted].map(versionsOf);
  return set(stored, 'spec.versions', all?.slice(0, own?.length));
}

/** A stamp alone is no reason to write. */
function contentOf(crd: Fields | undefined): object {
  const mapOf = (name: string): Fields =>
    omitBy(get(crd, ['metadata', name]) as Fields | undefined, (_, key) => key === WRITTEN_BY);
  return { annotations: mapOf('annotations'), labels: mapOf('labels'), spec: crd?.spec };
}

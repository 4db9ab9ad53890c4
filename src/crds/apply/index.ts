// Plans the writing of CRDs that are in no release. It only reads and dry-runs.
import { partition } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { count } from '../../findings/words.ts';
import { refuseCrdChanges } from '../../guard/crd-change.ts';
import { RESOURCE_POLICY } from '../../kubernetes/annotations.ts';
import { isLiveKept } from '../../kubernetes/live-object.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { byName } from '../../manifest/standalone.ts';
import type { CrdWrite } from '../../plan/crd-write.ts';
import { isEstablished } from './crd-object.ts';
import { draft, type CrdDraft, type Drafting } from './draft.ts';
import { disownCommand, otherReleaseOf, type Release } from './ownership.ts';
import { annotating, sendPatch } from './patches.ts';
import { reasonToStay, type ReasonToStay } from './sharing.ts';
import { judgeByStoredObjects, narrows, type Judged } from './stored-objects.ts';
import { about, cannotApply } from './write.ts';

export { waitUntilServed } from './readiness.ts';
export { judgeTemplatedCrds } from './templated.ts';
export { writeCrds } from './write.ts';

export interface CrdJob extends Drafting {
  readonly crds: readonly KubeObject[];
  readonly release: Release;
  readonly settings: Drafting['settings'] & { readonly guard: boolean };
  readonly recorder: Recorder;
  progress(text: string): void;
}

const UNTOUCHED = 'no CRD was written';

/** Leaves out those that would not change. Throws a refusal, or warns of those that stay as they are. */
export async function planCrds(job: CrdJob): Promise<CrdWrite[]> {
  const crds = [...byName(job.crds)];
  if (crds.length === 0) return [];
  for (const [, crd] of crds) refuseOldApi(crd, job);
  job.progress(`checking ${count(crds.length, 'CRD')}`);
  const drafts = await Promise.all(crds.map(([name, crd]) => about(name, UNTOUCHED, draft(name, crd, job))));
  if (job.origin.kind === 'asked') for (const each of drafts) refuseAnotherReleases(each, job);

  const [going, staying] = await leaveShared(
    drafts.filter(({ changes }) => changes),
    job,
  );
  const verdicts = await Promise.all(going.map((each) => judge(each, job)));
  const flag = job.origin.kind === 'folder' ? '--skip-crds' : '--crds omit';
  refuseCrdChanges(verdicts, `With ${flag} the CRDs stay as they are.`);
  const writes = going.map(({ name, live, patches, outcome }, index): CrdWrite => {
    if (outcome instanceof ClusterFailure) throw cannotApply(name, UNTOUCHED, outcome);
    return { name, live, stored: outcome, migration: verdicts[index]?.migration, patches };
  });
  const exposed = staying.filter(({ name, live }) => job.mustKeep?.has(name) && !isLiveKept(live));
  return [...writes, ...(await Promise.all(exposed.map((each) => markingOnly(each, job))))];
}

function refuseOldApi(crd: KubeObject, { origin }: CrdJob): void {
  if (crd.id.apiVersion.endsWith('/v1')) return;
  const skip = origin.kind === 'asked' && origin.fromCrdsFolder.has(crd) ? ', and give Helm --skip-crds' : '';
  crd.fail(['apiVersion'], `${crd.id.apiVersion} cannot be applied`, `Convert it with --upgrade-apis${skip}.`);
}

function refuseAnotherReleases(each: CrdDraft, job: CrdJob): void {
  const theirs = ofAnotherRelease(each, job);
  if (theirs) each.crd.fail([], theirs.reason, theirs.remedy);
}

function ofAnotherRelease({ name, replacement }: CrdDraft, { release, origin }: CrdJob): ReasonToStay | undefined {
  const owner = replacement && otherReleaseOf(replacement.live, release);
  if (!owner) return undefined;
  const flag = origin.kind === 'folder' ? '--skip-crds' : '--crds omit';
  const remedy = `Leave it to that release with ${flag}. If that release is gone, run: ${disownCommand(name)}`;
  return { reason: `the live CRD belongs to the release ${owner}`, remedy };
}

/**
 * Splits the CRDs into those to write and those that stay. A chart's CRDs move forward together, so if one stays, only
 * those that are absent are written, as plain Helm would on an install.
 */
async function leaveShared(drafts: readonly CrdDraft[], job: CrdJob): Promise<[CrdDraft[], CrdDraft[]]> {
  const { origin, recorder } = job;
  const served = await job.cluster.served();
  const isInUse = ({ replacement }: CrdDraft): boolean => replacement !== undefined && isEstablished(replacement.live);
  const forbids = ({ crd, live, outcome }: CrdDraft): ReasonToStay | undefined => {
    if (origin.kind !== 'folder' || !(outcome instanceof ClusterFailure) || outcome.status !== 403) return undefined;
    const type = { apiVersion: `${crd.string(['spec', 'group'])}/`, kind: crd.string(['spec', 'names', 'kind']) ?? '' };
    // Plain Helm cannot install without it either.
    if (origin.isFirstInstall && !live && !served.versionOf(type)) return undefined;
    const remedy = "Ask someone who may write CRDs to apply the chart's crds/. --skip-crds ends this warning.";
    return { reason: `you may not write it (${outcome.message})`, remedy };
  };
  const reasons = new Map(
    drafts.flatMap((each) => {
      const { name, replacement } = each;
      const shared = replacement && isInUse(each) && reasonToStay(name, replacement.live, origin, narrows(replacement));
      const found = ofAnotherRelease(each, job) ?? (shared || forbids(each));
      return found ? [[each, found] as const] : [];
    }),
  );
  const [first] = reasons;
  if (!first) return [[...drafts], []];
  const [staying, going] = partition(drafts, (each) => reasons.has(each) || isInUse(each));
  const [{ crd }, { reason, remedy }] = first;
  const others = staying.length > 1 ? `, with ${count(staying.length - 1, 'other CRD')} of the chart` : '';
  recorder.warn(`${reason}, so it stays as it is${others}`, remedy, crd);
  return [going, staying];
}

function judge({ name, replacement, patches }: CrdDraft, { settings, cluster }: CrdJob): Promise<Judged> {
  if (!replacement) return Promise.resolve({ name, obstacle: undefined, losses: [] });
  return about(name, UNTOUCHED, judgeByStoredObjects(replacement, patches[0], settings.guard, cluster));
}

/** One that stays as it is must still outlive the release that it leaves. */
async function markingOnly({ name, live }: CrdDraft, { cluster }: CrdJob): Promise<CrdWrite> {
  const patch = annotating({ [RESOURCE_POLICY]: 'keep' });
  return { name, live, stored: await about(name, UNTOUCHED, sendPatch(cluster, name, patch, true)), patches: [patch] };
}

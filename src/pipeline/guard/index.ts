// Helm deletes what leaves a release. This gathers the facts by which the guard stops a change that would lose data.
import { partition } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import type { ObjectId } from '../../findings/finding.ts';
import type { Recorder } from '../../findings/recorder.ts';
import type { Change } from '../../guard/change.ts';
import {
  departuresFromInput,
  departuresFromRelease,
  heldByInput,
  leavesStrays,
  type Departure,
} from '../../guard/departures.ts';
import { lossesOf, possibleLosses } from '../../guard/losses.ts';
import { MENDED_IN, refuseNewVersions, versionChanges } from '../../guard/new-versions.ts';
import { prunableByArgoCd, refusePruningByArgoCd, warnOfPruning } from '../../guard/pruning.ts';
import { refusal, type Circumstances } from '../../guard/refusal.ts';
import { questionsOf, risksOf, type Risks } from '../../guard/risks.ts';
import { takenOverRefusal } from '../../guard/taken-over.ts';
import { warnOfDeletions, warnOfRollback } from '../../guard/warnings.ts';
import { helmOf } from '../../helm/caller.ts';
import { isBefore } from '../../helm/version.ts';
import { isCrd } from '../../kubernetes/crd.ts';
import { isLiveKept } from '../../kubernetes/live-object.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Application } from '../../kubernetes/tracking.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { baseIfReadable } from '../../release/history.ts';
import type { Run } from '../run.ts';
import { withUnseenHooks, type AskHooks } from './hooks.ts';
import { contextOf, look } from './look.ts';
import { takenOverAmong } from './taken-over.ts';

export interface Guarded extends Omit<Change, 'namespace'> {
  /**
   * The stored manifest, without its hooks; empty for an install. A command that gives it also gives every hook in
   * `after`. Without it, the caller decides what the output is compared with.
   */
  readonly before?: readonly KubeObject[];
  /** The names of the CRDs that are written apart from the release, and marked `keep` where they leave it. */
  readonly appliedApart: ReadonlySet<string | undefined>;
  readonly verb?: Circumstances['verb'];
  readonly unseenHooks?: AskHooks;
  /** Whether a step will make Helm forget what another release now owns. Without one, that is refused. */
  readonly forgetsOthers?: boolean;
}

/** Throws a refusal, or gives the CRDs of `appliedApart` that must be marked `keep` before Helm runs. */
export async function guardOutput(job: Guarded, run: Run, recorder: Recorder): Promise<ObjectId[]> {
  const change = { ...job, namespace: run.namespace.name };
  const before = job.before ?? storedManifest(run);
  // The stored release does not tell where such a provider has put an object.
  if (before && run.caller.kind === 'provider' && leavesStrays(run.caller.version))
    await guardUnseen(change, run, recorder);
  const leaving = await (before ? guardRelease(before, change, run, recorder) : guardUnseen(change, run, recorder));
  return leaving.filter((each) => isApart(each, job)).map(({ id }) => id);
}

function isApart({ id, manifest }: Departure, { appliedApart }: Guarded): boolean {
  return isCrd(manifest) && appliedApart.has(id.name);
}

/** Undefined where the release cannot be seen, or Helm only renders. */
function storedManifest({ caller, release, releaseName, settings }: Run): readonly KubeObject[] | undefined {
  // Argo CD gives the chart a release's name, and stores no release.
  if (caller.kind === 'argocd') return undefined;
  const verb = helmOf(caller)?.verb ?? (releaseName === undefined ? undefined : 'upgrade');
  if (verb === 'install' || (caller.kind === 'person' && verb === undefined)) return [];
  if (verb !== 'upgrade') return undefined;
  if (release.kind !== 'unreadable') return baseIfReadable(release)?.objects ?? [];
  if (!settings.guard) return undefined;
  const { message, remedy, site } = release.failure;
  const wayOut = `${remedy} --no-guard upgrades without the check.`;
  throw new Failure(`cannot tell what this upgrade would delete: ${message}`, wayOut, site);
}

/** Gives what leaves the release. */
async function guardRelease(
  before: readonly KubeObject[],
  given: Guarded & Change,
  run: Run,
  recorder: Recorder,
): Promise<Departure[]> {
  if (before.length === 0) return [];
  const seen = departuresFromRelease(before, given);
  if (!run.settings.guard) return seen;
  const isFilter = given.before === undefined;
  const change = isFilter ? await withUnseenHooks(given, seen, run, recorder) : given;
  const departures = change === given ? seen : departuresFromRelease(before, change);
  const { verb = 'upgrade' } = given;
  const [apart, leaving] = partition(departures, (each) => isApart(each, given));
  const takenOver = await takenOverAmong(leaving, run);
  if (takenOver.length > 0 && !given.forgetsOthers) throw takenOverRefusal(takenOver, verb, await contextOf(run));
  const others = leaving.filter(({ id }) => !takenOver.some((each) => each.id === id));
  const held = before.map((manifest) => ({ id: manifest.id, manifest }));
  const risks = risksOf(held, others, change, verb, !helmOf(run.caller)?.commandLine.isOn('no-hooks'));
  const [kept] = await Promise.all([
    refuseLosses(risks, { verb, seesRelease: true }, run),
    guardVersions(before, change, run),
  ]);
  // Our own commands see to an object that becomes a hook, and roll back safely.
  const deleted = others.filter((each) => !kept.includes(each) && (isFilter || !each.becomesHook));
  if (verb === 'upgrade') warnOfDeletions(deleted, recorder);
  if (isFilter) warnOfRollback([...apart, ...kept], recorder);
  return departures;
}

/** The same where the input must stand in for the release. */
async function guardUnseen(change: Guarded & Change, run: Run, recorder: Recorder): Promise<Departure[]> {
  const { caller, settings } = run;
  if (settings.crds === 'only') return [];
  const held = heldByInput(change, caller.kind === 'provider' ? caller.version : undefined);
  const departures = departuresFromInput(held, change);
  if (!settings.guard) return departures;
  if (caller.kind === 'provider' || caller.kind === 'unknown') {
    const others = departures.filter((each) => !isApart(each, change));
    await refuseLosses(risksOf(held, others, change, 'upgrade', false), { verb: 'upgrade', seesRelease: false }, run);
  } else if (caller.kind === 'argocd') await guardSync(prunableByArgoCd(departures), caller, run);
  else warnOfPruning(departures, recorder);
  return departures;
}

/** What the sidecar may not read is taken to be live. */
async function guardSync(prunable: readonly Departure[], application: Application, run: Run): Promise<void> {
  if (prunable.length === 0) return;
  const seen = application.hasCluster && (await look({ objects: prunable.map(({ id }) => id), claimsIn: [] }, run));
  refusePruningByArgoCd(prunable, application, !seen || 'reason' in seen ? undefined : seen);
}

/** Gives those of the departures at risk that stay in the cluster, since they are marked. */
async function refuseLosses(risks: Risks, circumstances: Circumstances, run: Run): Promise<Departure[]> {
  const questions = questionsOf(risks);
  if (questions.objects.length + questions.claimsIn.length === 0) return [];
  const seen = await look(questions, run);
  const [losses, unchecked] = 'reason' in seen ? [possibleLosses(risks, seen), seen] : [lossesOf(risks, seen)];
  if (losses.deletions.length + losses.leftBehind.length > 0)
    throw refusal(losses, { ...circumstances, unchecked, context: await contextOf(run) });
  const atRisk = [...risks.holders, ...risks.keyed, ...risks.sets];
  return 'reason' in seen ? [] : atRisk.filter(({ id }) => isLiveKept(seen.objects.get(objectKey(id))));
}

async function guardVersions(before: readonly KubeObject[], change: Change, run: Run): Promise<void> {
  const helm = helmOf(run.caller);
  if (helm?.major !== 4) return;
  const changes = versionChanges(before, change, helm.commandLine.isOn('force-replace', 'force'));
  if (changes.length === 0 || !isBefore(await helm.version(), MENDED_IN)) return;
  const seen = await look({ objects: changes.map(({ id }) => id), claimsIn: [] }, run);
  refuseNewVersions(changes, seen, await helm.version(), await contextOf(run));
}

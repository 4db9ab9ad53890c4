// Helm deletes what leaves a release. The guard stops an upgrade that would take data with it.
import { partition } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { Recorder } from '../findings/recorder.ts';
import { describe, someOf } from '../findings/words.ts';
import { helmOf, type Caller } from '../helm/caller.ts';
import { storedRelease } from '../helm/stored-release.ts';
import { RESOURCE_POLICY } from '../kubernetes/annotations.ts';
import { CRD } from '../kubernetes/crd.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { departuresFromInput, departuresFromRelease, type Departure, type Streams } from './at-risk.ts';
import { look, type Looking } from './look.ts';
import { refuseNewVersions } from './new-versions.ts';
import { warnOfPruning } from './prune-warning.ts';
import { refusal } from './refusal.ts';

export interface Guarded extends Streams, Looking {
  readonly caller: Caller;
  /** The user has said that only CRDs are wanted. */
  readonly crdsOnly: boolean;
  /** The names of the CRDs that --crds apply is about to write, and mark where they need it. */
  readonly applying: ReadonlySet<string | undefined>;
}

/** Throws a refusal, or gives the names of the CRDs that --crds apply must mark `keep` for this to be safe. */
export async function guard(run: Guarded, recorder: Recorder): Promise<Set<string | undefined>> {
  const [atRisk, others] = partition(departures(run, recorder), (departure) => departure.holdsData);
  const helm = helmOf(run.caller);
  const [applied, toCheck] = partition(atRisk, ({ id }) => groupKindOf(id) === CRD && run.applying.has(id.name));
  const kept = [...applied, ...(await keptAmong(toCheck, run))];
  if (helm?.verb === 'upgrade') {
    await refuseNewVersions(helm, run);
    for (const { id, inInput } of others) {
      const remedy = 'If that is not meant, restore the options of the last upgrade.';
      const message = `this upgrade deletes the live ${id.kind}${id.namespace ? ` in ${id.namespace}` : ''}, since it was moved or left out`;
      if (inInput) recorder.warn(message, remedy, inInput);
    }
    warnOfRollback(kept, recorder);
  }
  return new Set(applied.map(({ id }) => id.name));
}

function departures(run: Guarded, recorder: Recorder): Departure[] {
  const { caller } = run;
  const helm = helmOf(caller);
  if (helm?.verb === 'upgrade')
    return departuresFromRelease(
      readStored(() => storedRelease(helm)?.objects ?? []),
      run,
    );
  if (helm?.verb === 'install' || caller.kind === 'person' || run.crdsOnly) return [];
  if (caller.kind === 'provider') return departuresFromInput(run, caller.version);
  if (caller.kind === 'unknown') return departuresFromInput(run);
  warnOfPruning(departuresFromInput(run), recorder, caller);
  return [];
}

function readStored<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const message = `cannot tell what this upgrade would delete: ${error.message}`;
    throw new Failure(message, `${error.remedy} --no-guard upgrades without the check.`, error.site);
  }
}

/** Those that are live and marked `keep`. Helm's ownership labels prove nothing: it deletes without them too. */
async function keptAmong(atRisk: readonly Departure[], run: Guarded): Promise<Departure[]> {
  if (atRisk.length === 0) return [];
  const { live, unchecked, context } = await look(
    atRisk.map(({ id }) => id),
    run,
    'any version',
  );
  if (unchecked) throw refusal(atRisk, run.caller, unchecked, context);
  const exposed = atRisk.filter((_, index) => live[index] && live[index].annotations?.[RESOURCE_POLICY] !== 'keep');
  if (exposed.length > 0) throw refusal(exposed, run.caller, undefined, context);
  return atRisk.filter((_, index) => live[index]);
}

function warnOfRollback(kept: readonly Departure[], recorder: Recorder): void {
  const split = kept.filter(({ id }) => [CRD, 'Namespace'].includes(groupKindOf(id)));
  if (split.length === 0) return;
  const message = `this upgrade takes ${someOf(split.map(({ id }) => describe(id)))} out of the release, and "keep" makes only this step safe`;
  recorder.warn(message, 'Use no --atomic or --rollback-on-failure this once, and never roll back past this revision.');
}

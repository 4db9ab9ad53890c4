// rollback: the same plan as for an upgrade, to a manifest that is stored already.
import { compact, noop } from 'lodash-es';
import { Failure, UsageFailure } from '../../findings/failure.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { manifestText } from '../../helm/stand-in.ts';
import type { Run } from '../../pipeline/run.ts';
import { restorations } from '../../plan/amend.ts';
import { stepsOnly } from '../../plan/index.ts';
import { clearPending, isPending, leftByRollback } from '../../plan/pending.ts';
import type { Verdict } from '../../plan/steps.ts';
import { revisionsInPlay } from '../../release/history.ts';
import { noteChanges } from '../../remember/recall-notes.ts';
import { optionChangesBetween } from '../../remember/secret.ts';
import { hiderOf } from '../../secrets/hide.ts';
import { drive, type Draft, type Round } from '../driver.ts';
import { RevisionMaker, type HelmRun } from '../execute/revision.ts';
import { judgeLast } from '../execute/trace.ts';
import { explaining } from '../explain/index.ts';
import { findPlace, jobFor, startDeployRun, type Job } from '../job.ts';
import type { Session } from '../session.ts';
import { planRollback } from './plan-rollback.ts';

/** Gives whether anything would change, for `diff`. */
export async function rollback(session: Session): Promise<boolean> {
  const line = session.helm.commandLine;
  const [name, revision = '0', more] = line.operands;
  if (name === undefined || !/^\d+$/.test(revision) || more !== undefined)
    throw new UsageFailure(
      'rollback takes a release name, and the number of a revision or none',
      'Write "rollback NAME [REVISION]".',
    );
  const job = jobFor(session, await findPlace(session), name);
  const run = await startDeployRun(session, await session.callingHelm(line), {
    release: { kind: 'absent' },
    cluster: job.cluster,
  });
  return rollBack(line, run, job, false);
}

/** `isUndo` is for --atomic, which says itself what was done. */
export async function rollBack(line: HelmCommandLine, given: Run, job: Job, isUndo: boolean): Promise<boolean> {
  const { session, release } = job;
  const helm = await session.callingHelm(line);
  const run: Run = { ...given, caller: { kind: 'helm', helm } };
  const history = await job.history();
  const last = await history.read(0);
  if (!last) throw new Failure(`there is no release ${release.name} in ${release.namespace}`, 'See "helm list".');
  const named = Number(line.operands[1] ?? 0);
  const judged = judgeLast(last, job);
  const inPlay = await revisionsInPlay(history);
  // A rollback that was killed while it added held-back objects counts as deployed.
  const recent = judged.isAbandoned && inPlay.length === 0 ? compact([await history.read(last.revision - 1)]) : inPlay;
  const left = named ? undefined : leftByRollback([...recent, last]);
  const wanted = named || (left ?? last).revision - 1;
  const target = wanted > 0 ? await history.read(wanted) : undefined;
  const cleared: Verdict[] = [...restorations(await history.list()), ...clearPending(judged, job.timeoutSeconds)];
  if (left) cleared.push({ do: 'tell', why: `the interrupted rollback to revision ${wanted} goes on` });
  if (!target && !(wanted === 0 && isPending(last)))
    throw new Failure(
      `the release has no ${wanted > 0 ? `revision ${wanted}` : 'earlier revision'}`,
      'See "helm history".',
    );
  const isServerSide = helm.appliesServerSide(target?.isServerSide);
  const optionChanges = optionChangesBetween((left ?? last).objects, (target ?? last).objects);
  const announce = (): void => {
    noteChanges(optionChanges, session.invocation);
    run.messages.warned(run.findings);
  };
  const draft = async (own: Run, { unjudged }: Round): Promise<Draft> => {
    // A first install that is still pending has nothing to go back to, and is only cleared.
    if (!target) {
      const plan = stepsOnly('rollback', cleared);
      return { plan, hide: hiderOf([]), optionChanges, announce, showDryRun: noop, runHelm: () => Promise.resolve() };
    }
    const planned = await planRollback({ last, target, inPlay, unjudged, cleared, isServerSide }, line, own, job);
    const rehearsal = isUndo ? '' : await session.rehearse(line);
    const helmRun: HelmRun = {
      after: last.revision,
      isServerSide,
      isSilent: isUndo,
      heldText: manifestText(planned.held, target.chart.name),
      start: async (options, beforeWriting) => {
        await beforeWriting();
        const { args } = line.as('rollback', [release.name, String(wanted)]);
        return explaining(line, [...target.objects, ...target.hooks], job, () => session.start(args, options));
      },
    };
    return {
      ...planned,
      optionChanges,
      announce,
      showDryRun: () => session.invocation.print(rehearsal),
      runHelm: (plan, listener) => new RevisionMaker(plan, helmRun, job).make(listener),
    };
  };
  return drive({ job, run, last, draft, isUndo });
}

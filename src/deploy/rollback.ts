// rollback: the same plan as for an upgrade, to a manifest that is stored already.
import { Failure, UsageFailure } from '../findings/failure.ts';
import { holdsData } from '../guard/holds-data.ts';
import type { HelmCommandLine } from '../helm/command-line.ts';
import type { Revision } from '../helm/history.ts';
import { manifestText } from '../helm/stand-in.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { Scopes } from '../kubernetes/scopes.ts';
import type { KubeObject } from '../manifest/object.ts';
import { objectsIn, readStream } from '../manifest/stream.ts';
import { withKeptMarks } from '../pipeline/guard-marks.ts';
import { guardOutput } from '../pipeline/guard.ts';
import { optionChangesBetween } from '../pipeline/remember-secret.ts';
import type { Run } from '../pipeline/run.ts';
import { delivery } from '../plan/amend.ts';
import { keyOf } from '../plan/facts.ts';
import { stepsOnly } from '../plan/index.ts';
import { clearPending, isPending } from '../plan/pending.ts';
import type { Replace, Step, Verdict } from '../plan/steps.ts';
import { readableManifest } from '../plan/stored-apis.ts';
import { kindsOf } from './chart-crds.ts';
import { execute, type HelmRun } from './execute/index.ts';
import { unfinishedSteps } from './execute/journal.ts';
import { Executor } from './execute/steps.ts';
import { judgeLast } from './execute/trace.ts';
import { LiveObjects } from './observe.ts';
import { findPlace, jobFor, type Job } from './place.ts';
import { preview } from './preview.ts';
import { checked, startDeployRun } from './run.ts';
import type { Session } from './session.ts';
import { planTransition, type Checked } from './transition.ts';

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
  const [history, unfinished] = await Promise.all([job.history(), unfinishedSteps(job)]);
  const last = await history.read(0);
  if (!last) throw new Failure(`there is no release ${release.name} in ${release.namespace}`, 'See "helm list".');
  const wanted = Number(line.operands[1] ?? 0) || last.revision - 1;
  const target = wanted > 0 ? await history.read(wanted) : undefined;
  const cleared = clearPending(judgeLast(last, job), job.timeoutSeconds);
  if (!target && !(wanted === 0 && isPending(last)))
    throw new Failure(
      `the release has no ${wanted > 0 ? `revision ${wanted}` : 'earlier revision'}`,
      'See "helm history".',
    );
  const isServerSide = helm.appliesServerSide(target?.isServerSide);
  // A first install that is still pending has nothing to go back to, and is only cleared.
  const plan = (left: readonly Replace[], isLast: boolean): Promise<Planned> =>
    target
      ? session.interruption.unlessStopped(
          checked(
            run,
            (own) => planRollback({ last, target, unfinished: left, cleared, isServerSide }, line, own, job),
            () => !isLast && left.length > 0,
          ),
        )
      : Promise.resolve({ plan: stepsOnly('rollback', cleared), scrub: String, held: [] });
  let planned = await plan(unfinished, session.mode !== 'run');
  // Helm checks its flags.
  if (target && !isUndo) {
    const rehearsal = await session.ask(line.with({ 'dry-run': !line.isOn('dry-run') }));
    if (rehearsal.status !== 0) session.fail(rehearsal);
  }
  const optionChanges = optionChangesBetween(last.objects, (target ?? last).objects);
  if (session.mode !== 'run')
    return preview({ ...planned, isProvisional: unfinished.length > 0, optionChanges }, run, job);
  if (unfinished.length > 0) {
    await new Executor(job).perform(unfinished);
    planned = await plan([], true);
  }
  if (!isUndo) {
    for (const what of ['added', 'dropped'] as const)
      if (optionChanges[what].length > 0) run.messages.note(`options ${what}: ${optionChanges[what].join(', ')}`);
    run.findings.step('deliver', () => session.invocation.report());
    run.messages.warned(run.findings);
  }
  if (!target) await new Executor(job).perform(planned.plan.steps);
  else {
    const helmRun: HelmRun = {
      after: last.revision,
      isServerSide,
      isSilent: isUndo,
      heldText: manifestText(planned.held, target.chart.name),
      start: async (options, beforeWriting) => {
        await beforeWriting();
        return session.start(
          line.with({ 'force-conflicts': planned.plan.forcesConflicts }).as('rollback', [release.name, String(wanted)])
            .args,
          options,
        );
      },
    };
    await execute(planned.plan, helmRun, job);
  }
  if (!isUndo) run.findings.step('deliver', () => session.invocation.report());
  return true;
}

interface Between {
  readonly last: Revision;
  readonly target: Revision;
  readonly unfinished: readonly Replace[];
  readonly cleared: readonly Verdict[];
  readonly isServerSide: boolean;
}

interface Planned extends Checked {
  readonly held: readonly KubeObject[];
}

async function planRollback(
  { last, target, unfinished, cleared, isServerSide }: Between,
  line: HelmCommandLine,
  run: Run,
  job: Job,
): Promise<Planned> {
  const { namespace } = job.release;
  const reader = new LiveObjects(job.cluster, await job.cluster.rediscover(), namespace);
  const { kinds } = reader.served;
  const from = readableManifest(last, kinds, namespace);
  // The older revision may bring back the CRDs of its own objects.
  const to = readableManifest(target, new Set([...kinds, ...target.objects.filter(isCrd).flatMap(kindsOf)]), namespace);
  const objects = objectsIn(readStream(to.manifest, `revision ${target.revision}`));
  const scopes = new Scopes(objects, run.settings.scopes);
  const keyIn = (object: KubeObject): string => keyOf(reader.place(object, scopes));
  const [staying, old] = [new Set(objects.map(keyIn)), { input: [], scopes, appliedApart: new Set<string>() }];
  await run.findings.step('protect-data', (recorder) =>
    withKeptMarks({ output: [], objects }, { ...old, before: from.objects }, run, recorder),
  );
  // The plan leaves the other holders of data in the cluster, so the guard need not stop at them.
  const before = from.objects.filter((object) => staying.has(keyIn(object)) || !holdsData(object));
  const after = [...objects, ...target.hooks];
  await run.findings.step('guard', (recorder) =>
    guardOutput({ ...old, before, after, verb: 'rollback' }, run, recorder),
  );
  const { plan, scrub } = await planTransition(
    {
      verb: 'rollback',
      helm: await job.session.callingHelm(line),
      isServerSide,
      scopes,
      unfinished,
      next: { objects, hooks: target.hooks },
      from: { revision: last, objects: from.objects },
      earlier: [...cleared, ...from.verdicts, ...(target === last ? [] : to.verdicts)],
    },
    reader,
    run,
    job,
  );
  const { given, held } = delivery(objects, plan.steps, namespace);
  if (held.length === 0 && !objects.some(({ document }) => document.edited)) return { plan, scrub, held };
  if (!job.store)
    throw new Failure(
      'refused: this rollback needs a change to the stored release',
      'That works only for releases in Secrets or ConfigMaps.',
    );
  // Helm takes no post-renderer for a rollback, so it finds the planned manifest in the older revision.
  const amend: Step = {
    do: 'amend',
    revision: target.revision,
    manifest: manifestText(given, target.chart.name),
    why: `revision ${target.revision} is rolled back to with these changes`,
  };
  return { plan: { ...plan, steps: [...plan.steps, amend] }, scrub, held };
}

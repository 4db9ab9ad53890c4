// uninstall: the plan from the stored manifest to none.
import { LiveObjects } from '../../cluster/live-objects.ts';
import { UsageFailure } from '../../findings/failure.ts';
import { refuseOutsiders } from '../../guard/outsiders.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { Scopes } from '../../kubernetes/scopes.ts';
import { readDeletion } from '../../pipeline/guard/deletion.ts';
import type { Run } from '../../pipeline/run.ts';
import { restorations } from '../../plan/amend.ts';
import { scrubberOf } from '../../plan/scrub.ts';
import type { Step } from '../../plan/steps.ts';
import { readableManifest } from '../../plan/stored-apis.ts';
import { goes, planUninstall } from '../../plan/uninstall.ts';
import type { Revision } from '../../release/history.ts';
import { checkPlan } from '../execute/check.ts';
import { explaining } from '../explain/index.ts';
import { assertUnmoved } from '../execute/index.ts';
import { unfinishedSteps } from '../execute/journal.ts';
import { Executor } from '../execute/steps.ts';
import type { Checked } from '../observe/transition.ts';
import { findPlace, jobFor, type Job } from '../place.ts';
import { preview } from '../preview.ts';
import { checked, startDeployRun } from '../run.ts';
import { HelmExit, type Session } from '../session.ts';

/** Gives whether anything would change, for `diff`. Like Helm, it takes the releases one after the other. */
export async function uninstall(session: Session): Promise<boolean> {
  const line = session.helm.commandLine;
  if (line.operands.length === 0)
    throw new UsageFailure('uninstall takes the name of a release', 'Write "uninstall NAME".');
  const place = await findPlace(session);
  const run = await startDeployRun(session, await session.callingHelm(line), {
    release: { kind: 'absent' },
    cluster: place.cluster,
  });
  let differs = false;
  for (const name of line.operands)
    differs = (await uninstallOne(line.as('uninstall', [name]), run, jobFor(session, place, name), false)) || differs;
  return differs;
}

/** `isUndo` is for --atomic, which says itself what was done. */
export async function uninstallOne(line: HelmCommandLine, run: Run, job: Job, isUndo: boolean): Promise<boolean> {
  const { session } = job;
  const history = await job.history();
  const last = await history.read(0);
  // Helm checks its flags, and says what it makes of a release that is not there.
  if (!isUndo && (last || session.mode !== 'run') && !(line.isOn('ignore-not-found') && !last)) {
    const rehearsal = await session.ask(line.with({ 'dry-run': true }));
    if (rehearsal.status !== 0) session.fail(rehearsal);
  }
  const executor = new Executor(job);
  if (last && last.status !== 'uninstalled') {
    const restored = restorations(await history.list());
    const planned = await session.interruption.unlessStopped(
      checked(run, (own) => planFor(last, restored, line, own, job)),
    );
    if (session.mode !== 'run')
      return preview({ ...planned, isProvisional: false, optionChanges: { added: [], dropped: [] } }, run, job);
    if (!isUndo) run.findings.step('deliver', () => session.invocation.report());
    if (!isUndo) run.messages.warned(run.findings);
    await assertUnmoved(last.revision, job);
    await executor.perform(planned.plan.steps);
  } else if (session.mode !== 'run') return false;
  run.messages.endProgress();
  const { status } = await explaining(line, last ? [...last.objects, ...last.hooks] : [], job, () =>
    session.start(line.args, { shares: isUndo ? ['stdin', 'stderr'] : ['stdin', 'stdout', 'stderr'] }),
  );
  await executor.restoreManifests();
  if (status !== 0) throw new HelmExit(status);
  return true;
}

async function planFor(
  last: Revision,
  restored: readonly Step[],
  line: HelmCommandLine,
  run: Run,
  job: Job,
): Promise<Checked> {
  const { cluster, release } = job;
  const reader = new LiveObjects(cluster, await cluster.rediscover(), release.namespace);
  const readable = readableManifest(last, reader.served.kinds, release.namespace);
  const [objects, unfinished] = await Promise.all([reader.placed(readable.objects), unfinishedSteps(job)]);
  const deleting = {
    deleted: objects.filter(goes).map(({ object }) => object),
    release: [...readable.objects, ...last.hooks],
    releaseName: release.name,
    scopes: new Scopes(readable.objects, run.settings.scopes),
  };
  const { data, outsiders } = await run.findings.step('guard', () => readDeletion(deleting, run));
  run.findings.step('guard', () => refuseOutsiders(outsiders, cluster.target.context));
  const hooks = (line.isOn('no-hooks') ? [] : last.hooks).map((object) => ({ id: reader.place(object), object }));
  const scrub = scrubberOf({ objects: [], hooks: [], leaving: objects });
  const plan = planUninstall({
    revision: last.revision,
    objects,
    hooks,
    data,
    earlier: [...restored, ...readable.verdicts],
  });
  const passed = await run.findings.step('plan', (recorder) => checkPlan(plan, job, scrub, recorder));
  // A workload whose hand-over was interrupted must be there again, or its pods would outlive the release.
  return { plan: { ...passed, steps: [...unfinished, ...passed.steps] }, scrub };
}

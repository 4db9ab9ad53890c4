// install and upgrade: render, read the live objects, plan, check, and then print or execute.
import { noop } from 'lodash-es';
import { namespaceId, LiveObjects } from '../../cluster/live-objects.ts';
import { prefetchOpenApi } from '../../cluster/openapi.ts';
import { UsageFailure } from '../../findings/failure.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { manifestText } from '../../helm/stand-in.ts';
import type { Run } from '../../pipeline/run.ts';
import { delivery } from '../../plan/amend.ts';
import type { Replace } from '../../plan/steps.ts';
import type { Outcome } from '../../system/programs.ts';
import { deliver, showDryRun } from '../execute/deliver.ts';
import { explaining } from '../explain/index.ts';
import { assertUnmoved, execute, type HelmRun } from '../execute/index.ts';
import { unfinishedSteps } from '../execute/journal.ts';
import { Executor } from '../execute/steps.ts';
import { findPlace, jobFor, type Job, type Place } from '../place.ts';
import { preview } from '../preview.ts';
import { chartCrds } from '../render/chart-crds.ts';
import { rehearse } from '../render/rehearsal.ts';
import { Renderer, type Rendered } from '../render/renderer.ts';
import { checked, startDeployRun } from '../run.ts';
import type { Session } from '../session.ts';
import { ATOMIC_FLAGS, undoing } from './atomic.ts';
import { prepare, type Prepared, type Preparing } from './prepare.ts';
import { FRESH, inUse, startOf, type Start } from './start.ts';

/** Gives whether anything would change, for `diff`. */
export async function upgrade(session: Session): Promise<boolean> {
  const { interruption, mode } = session;
  const line = session.helm.commandLine;
  checkUsage(line, mode === 'run');
  // Helm is slow to start, so it is asked while the history is read.
  session.version().catch(noop);
  const place = await findPlace(session);
  place.cluster.served().catch(noop);
  const named = line.operands.length === 2 ? jobFor(session, place, line.operands[0] ?? '') : undefined;
  const [start, unfinished] = named
    ? await interruption.unlessStopped(Promise.all([startOf(named), unfinishedSteps(named)]))
    : [FRESH, []];
  const renderer = new Renderer(session, line, start.releases, 'server');
  const first = await look(session, place, renderer, start, true);
  const job = named ?? jobFor(session, place, first.rendered.release);
  if (
    line.verb === 'install' &&
    start.base &&
    start.base.chart.name !== first.rendered.chart.metadata.name &&
    !line.isOn('replace')
  )
    throw inUse(
      job,
      `It is an unfinished install of the chart ${start.base.chart.name}. Uninstall it, or add --replace.`,
    );

  const helm = await session.callingHelm(start.helmLine(renderer.line));
  const run = await startDeployRun(session, helm, { release: start.state, cluster: place.cluster });
  const plan = (seen: Seen, left: readonly Replace[], isLast: boolean): Promise<Prepared> =>
    interruption.unlessStopped(
      checked(
        run,
        (own) => prepare({ ...seen, start, helm, unfinished: left }, own, job),
        ({ opening }) => !isLast && opening.length > 0,
      ),
    );
  let prepared = await plan(first, unfinished, mode !== 'run');
  // With no CRD to write, nothing would make the chart render.
  if (first.failed && prepared.opening.length === 0) session.fail(first.failed);
  if (mode !== 'run') {
    if (mode === 'dry-run') run.findings.step('deliver', prepared.writeFiles);
    const differs = preview(
      { ...prepared, isProvisional: prepared.opening.length > 0, optionChanges: run.optionChanges },
      run,
      job,
    );
    if (mode === 'dry-run')
      await showDryRun(session, renderer.line, prepared.rendered, prepared.objects, start.releases);
    return differs;
  }
  if (prepared.opening.length > 0) {
    run.findings.step('deliver', () => session.invocation.report());
    await assertUnmoved(start.last?.revision ?? 0, job);
    await new Executor(job).perform(prepared.opening);
    await place.cluster.rediscover();
    prepared = await plan(await look(session, place, renderer, start, false), [], true);
  }
  await carryOut(prepared, helm.commandLine, start, run, job);
  return true;
}

function checkUsage(line: HelmCommandLine, isReal: boolean): void {
  const { verb, operands } = line;
  if (isReal && line.isOn('hide-secret'))
    throw new UsageFailure('--hide-secret needs --dry-run', 'Add that, or take it away.');
  if (
    operands.length === 2 ||
    (operands.length === 1 && verb === 'install' && line.isOn('generate-name', 'name-template'))
  )
    return;
  // The arguments are not shown, since one may be the password that a misspelt flag was meant to take.
  throw new UsageFailure(
    `${verb} takes a release name and a chart, and was given ${operands.length} argument${operands.length === 1 ? '' : 's'}`,
    operands.length > 2
      ? 'Check the spelling of each flag, and write one that is new in Helm as --flag=value.'
      : `Write "${verb} NAME CHART"${verb === 'install' ? ', or give --generate-name' : ''}.`,
  );
}

type Seen = Pick<Preparing, 'reader' | 'rendered' | 'folders' | 'renderAgain'> & {
  /** Helm's answer, where the render is only a rehearsal. */
  readonly failed?: Outcome;
};

/** Renders the chart, and meanwhile reads what will most likely be needed of the cluster. */
async function look(
  session: Session,
  { cluster, namespace }: Place,
  renderer: Renderer,
  start: Start,
  isFirst: boolean,
): Promise<Seen> {
  const rendering = renderer.render();
  rendering.catch(noop);
  const served = await session.interruption.unlessStopped(cluster.served());
  const reader = new LiveObjects(cluster, served, namespace);
  if (isFirst) prefetchOpenApi(cluster);
  for (const id of [namespaceId(namespace), ...(start.base?.objects ?? []).map((object) => reader.place(object))])
    reader.get(id).catch(noop);
  const { outcome, rendered } = await rendering;
  const mayRehearse = isFirst && start.verb === 'install';
  const folders = rendered || mayRehearse ? await chartCrds(session, renderer, rendered, served) : [];
  const rehearsed =
    !rendered && mayRehearse ? await rehearse(session, renderer, folders, served, outcome.stderr) : undefined;
  if (rehearsed) return { reader, rendered: rehearsed, folders, failed: outcome };
  const renderAgain = async (): Promise<Rendered> => {
    const again = await renderer.render();
    return again.rendered ?? session.fail(again.outcome);
  };
  if (!rendered) return session.fail(outcome);
  if (isFirst) session.pass(outcome);
  return { reader, rendered, folders, renderAgain };
}

async function carryOut(
  { plan, rendered, objects, isServerSide, writeFiles }: Prepared,
  given: HelmCommandLine,
  start: Start,
  run: Run,
  job: Job,
): Promise<void> {
  const { session, release } = job;
  const { findings, messages } = run;
  findings.step('deliver', () => {
    // The cluster comes last of all that can fail, so a report that cannot be written must show itself before.
    session.invocation.report();
    writeFiles();
  });
  messages.succeeded(findings);
  const isAtomic = given.isOn(...ATOMIC_FLAGS);
  const mustWait = isAtomic && (!given.isOn('wait') || given.value('wait') === 'hookOnly');
  const line = given.without(ATOMIC_FLAGS).with({ wait: mustWait, 'force-conflicts': plan.forcesConflicts });
  const parted = delivery(objects, plan.steps, release.namespace);
  const helm: HelmRun = {
    after: start.last?.revision ?? 0,
    isServerSide,
    heldText: manifestText(parted.held, rendered.chart.metadata.name),
    start: (options, beforeWriting) =>
      explaining(line, objects, job, () => deliver(session, line, rendered, parted.given, options, beforeWriting)),
  };
  await (isAtomic
    ? undoing((onMade) => execute(plan, helm, job, onMade), line, start, run, job)
    : execute(plan, helm, job));
  findings.step('deliver', () => session.invocation.report());
}

// install and upgrade: the chart is rendered, and Helm gets the planned manifests in a chart that stands in for it.
import { noop } from 'lodash-es';
import { namespaceId, LiveObjects } from '../../cluster/live-objects.ts';
import { prefetchOpenApi } from '../../cluster/openapi.ts';
import { UsageFailure } from '../../findings/failure.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { manifestText } from '../../helm/stand-in.ts';
import type { Run } from '../../pipeline/run.ts';
import { delivery } from '../../plan/amend.ts';
import type { Outcome } from '../../system/programs.ts';
import { drive, type Draft, type Round } from '../driver.ts';
import { deliver, showDryRun } from '../execute/deliver.ts';
import type { RunHelm } from '../execute/index.ts';
import { RevisionMaker, type HelmRun } from '../execute/revision.ts';
import { explaining } from '../explain/index.ts';
import { findPlace, jobFor, startDeployRun, type Job, type ReleasePlace } from '../job.ts';
import { crdsOfRender } from '../render/chart-crds.ts';
import { rehearse } from '../render/rehearsal.ts';
import { Renderer, type Rendered } from '../render/renderer.ts';
import type { Session } from '../session.ts';
import { ATOMIC_FLAGS, undo, withoutAtomic } from './atomic.ts';
import { FRESH, inUse, startOf, type Start } from './install-or-upgrade.ts';
import { planUpgrade, type PlannedUpgrade, type UpgradeInput } from './plan-upgrade.ts';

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
  const start = named ? await interruption.unlessStopped(startOf(named)) : FRESH;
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
  const draft = async (own: Run, { isFirst, unjudged }: Round): Promise<Draft> => {
    const seen = isFirst ? first : await look(session, place, renderer, start, false);
    const planned = await planUpgrade({ ...seen, start, helm, unjudged }, own, job);
    // With no CRD to write, nothing would make the chart render.
    if (seen.failed && !planned.opening?.length) session.fail(seen.failed);
    return {
      ...planned,
      optionChanges: run.optionChanges,
      announce: () => run.messages.succeeded(run.findings),
      showDryRun: () => showDryRun(session, renderer.line, planned.rendered, planned.objects, start.releases),
      runHelm: helmRunOf(planned, withoutAtomic(helm.commandLine), start, job),
    };
  };
  const isAtomic = line.isOn(...ATOMIC_FLAGS);
  const undoIt = (): Promise<string> => undo(withoutAtomic(helm.commandLine), start, run, job);
  return drive({ job, run, last: start.last, draft, undo: isAtomic ? undoIt : undefined });
}

export function checkUsage(line: HelmCommandLine, isReal: boolean): void {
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

type Seen = Pick<UpgradeInput, 'reader' | 'rendered' | 'folders' | 'renderAgain'> & {
  /** Helm's answer, where the render is only a rehearsal. */
  readonly failed?: Outcome;
};

/** Renders the chart, and meanwhile reads what will most likely be needed of the cluster. */
async function look(
  session: Session,
  { cluster, namespace }: ReleasePlace,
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
  const folders = rendered || mayRehearse ? await crdsOfRender(session, renderer, rendered, served) : [];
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

function helmRunOf(
  { rendered, objects, isServerSide }: PlannedUpgrade,
  line: HelmCommandLine,
  start: Start,
  job: Job,
): RunHelm {
  return (plan, listener) => {
    const { given, held } = delivery(objects, plan.steps, job.release.namespace);
    const helm: HelmRun = {
      after: start.last?.revision ?? 0,
      isServerSide,
      heldText: manifestText(held, rendered.chart.metadata.name),
      start: (options, beforeWriting) =>
        explaining(line, objects, job, () => deliver(job.session, line, rendered, given, options, beforeWriting)),
    };
    return new RevisionMaker(plan, helm, job).make(listener);
  };
}

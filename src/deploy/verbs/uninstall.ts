// uninstall: the plan from the stored manifest to none.
import { LiveObjects } from '../../cluster/live-objects.ts';
import { UsageFailure } from '../../findings/failure.ts';
import { refuseOutsiders } from '../../guard/outsiders.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { Scopes } from '../../kubernetes/scopes.ts';
import { readDeletion } from '../../pipeline/guard/deletion.ts';
import type { Run } from '../../pipeline/run.ts';
import { restorations } from '../../plan/amend.ts';
import { stepsOnly } from '../../plan/index.ts';
import type { Step } from '../../plan/steps.ts';
import { readableManifest } from '../../plan/stored-apis.ts';
import { goes, planUninstall } from '../../plan/uninstall.ts';
import type { Revision } from '../../release/history.ts';
import { hiderOf } from '../../secrets/hide.ts';
import { drive, type Draft } from '../driver.ts';
import { explaining } from '../explain/index.ts';
import { findPlace, jobFor, startDeployRun, type Job } from '../job.ts';
import { HelmExit, type Session } from '../session.ts';
import { replaceHookImages } from './hook-images.ts';

/** Gives whether anything changes, for `diff`. Like Helm, it takes the releases one after the other. */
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
  const isAsked = !isUndo && (last ? true : session.mode !== 'run' && !line.isOn('ignore-not-found'));
  const rehearsal = isAsked ? await session.rehearse(line) : '';
  const draft = async (own: Run): Promise<Draft> => ({
    ...(last && last.status !== 'uninstalled'
      ? await planDeletions(last, restorations(await history.list()), line, own, job)
      : { plan: stepsOnly('uninstall', []), hide: hiderOf([]) }),
    optionChanges: { added: [], dropped: [] },
    announce: () => run.messages.warned(run.findings),
    showDryRun: () => session.invocation.print(rehearsal),
    async runHelm(): Promise<void> {
      run.messages.endProgress();
      await job.lock.assertFree();
      const { status } = await explaining(line, last ? [...last.objects, ...last.hooks] : [], job, () =>
        session.start(line.args, { shares: isUndo ? ['stdin', 'stderr'] : ['stdin', 'stdout', 'stderr'] }),
      );
      if (status !== 0) throw new HelmExit(status);
    },
  });
  return drive({ job, run, last, draft, isUndo });
}

async function planDeletions(
  last: Revision,
  restored: readonly Step[],
  line: HelmCommandLine,
  run: Run,
  job: Job,
): Promise<Pick<Draft, 'plan' | 'hide'>> {
  const { cluster, release } = job;
  const reader = new LiveObjects(cluster, await cluster.rediscover(), release.namespace);
  const readable = readableManifest(last, reader.served.kinds, release.namespace);
  const objects = await reader.placed(readable.objects);
  const deleting = {
    deleted: objects.filter((each) => goes(each, release)).map(({ object }) => object),
    release: [...readable.objects, ...last.hooks],
    releaseName: release.name,
    scopes: new Scopes(readable.objects, run.settings.scopes),
  };
  const { data, outsiders } = await run.findings.step('guard', () => readDeletion(deleting, run));
  run.findings.step('guard', () => refuseOutsiders(outsiders, cluster.target.context));
  const hooks = (line.isOn('no-hooks') ? [] : last.hooks).map((object) => ({ id: reader.place(object), object }));
  const earlier = [...restored, ...readable.verdicts, ...replaceHookImages(last, run, job)];
  return {
    plan: planUninstall({ release, revision: last.revision, objects, hooks, data, earlier }),
    hide: hiderOf(objects.map(({ live }) => live)),
  };
}

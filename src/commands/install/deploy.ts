// install, upgrade and template, from the user's command line to Helm's exit status.
import { noop } from 'lodash-es';
import { UsageFailure } from '../../findings/failure.ts';
import { describe, someOf } from '../../findings/words.ts';
import type { Ended } from '../../system/children.ts';
import { enforceStrict, writeSideEffects } from '../filter/prepare.ts';
import type { Invocation } from '../invocation.ts';
import { chartCrds, type FolderObject } from './chart-crds.ts';
import type { Verb } from './index.ts';
import { startJob, withStoredApisConverted, type Job } from './job.ts';
import { plan, type Plan } from './plan.ts';
import { rehearse } from './rehearsal.ts';
import { settleRequest } from './request.ts';
import { addHeldBack } from './second-step.ts';
import { HelmExit, HelmRuns } from './helm-runs.ts';

export async function deploy(verb: Verb, invocation: Invocation): Promise<number> {
  // A mistake in our options shows before any chart is fetched.
  invocation.adopt(invocation.layers());
  const helmRuns = new HelmRuns(invocation.world.env);
  try {
    const first = startJob(await settleRequest(verb, invocation, helmRuns), invocation, helmRuns);
    refuseOutputDir(first);
    const crds = await helmRuns.children.unlessStopped(chartCrds(first));
    const { job, isWritten } = await rehearse(
      await helmRuns.children.unlessStopped(withStoredApisConverted(first)),
      crds,
    );
    const { status, stdout } = await runHelm(job, crds, isWritten);
    invocation.print(stdout.toString());
    if (status !== 0) throw new HelmExit(status);
    return 0;
  } catch (error) {
    if (!(error instanceof HelmExit)) throw error;
    invocation.findings.step('helm', (recorder) => recorder.add({ level: 'error', message: error.message }));
    invocation.report();
    return error.status;
  } finally {
    helmRuns.close();
  }
}

function refuseOutputDir({ helm }: Job): void {
  if (!helm.commandLine.value('output-dir') || helm.major === 4) return;
  throw new UsageFailure(
    'under --output-dir, Helm 3 writes the manifests without its post-renderer',
    'Send stdout to a file instead, or use Helm 4.',
  );
}

async function runHelm(job: Job, crds: readonly FolderObject[], areWritten: boolean): Promise<Ended> {
  const { helm, helmRuns, run } = job;
  // A program that reads Helm's JSON or YAML expects one document, also where there are two steps.
  const captures = /^(?:json|yaml)$/.test(helm.commandLine.value('output') ?? '') ? 'stdout' : undefined;
  const rendering = helmRuns.render(helm.call.args, () => helm.major, captures);
  // Side by side with Helm's start. Where the cluster cannot be reached, Helm says so first.
  setImmediate(() => void job.cluster().catch(noop));
  const rendered = await rendering;
  if ('status' in rendered) return rendered;

  const { output, heldBack } = await helmRuns.children
    .unlessStopped(planAndWrite(rendered.manifests, crds, job, areWritten))
    .catch(async (error: unknown) => {
      await rendered.abandon();
      throw error;
    });
  if (heldBack) {
    const names = someOf(heldBack.objects.map(({ id }) => describe(id)));
    run.messages.note(`a second step adds what needs the release's own webhook: ${names}`);
  }
  run.messages.succeeded(run.findings);
  const ended = await rendered.deliver(output);
  const cluster = await job.cluster();
  if (ended.status !== 0 || !heldBack || !cluster) return ended;
  return addHeldBack(heldBack.objects, heldBack.whole, job, cluster, captures);
}

async function planAndWrite(
  manifests: Buffer,
  crds: readonly FolderObject[],
  job: Job,
  areWritten: boolean,
): Promise<Plan> {
  const { run, invocation } = job;
  const planned = await plan(manifests, crds, job, areWritten ? undefined : run.findings);
  enforceStrict(run);
  const apply = async (): Promise<void> => {
    for (const write of [planned.prepared.apply, planned.writeFolderCrds, planned.adopt]) await write?.();
  };
  await writeSideEffects({ ...planned.prepared, apply }, invocation);
  return planned;
}

// install, upgrade and template, from the user's command line to Helm's exit status.
import { UsageFailure } from '../../findings/failure.ts';
import type { Ended } from '../../system/children.ts';
import type { Invocation } from '../invocation.ts';
import { chartCrds } from './chart-crds.ts';
import { HelmExit, HelmRuns } from './helm-runs.ts';
import type { Verb } from './index.ts';
import { startJob, withStoredApisConverted, type Job } from './job.ts';
import { rehearse } from './rehearsal.ts';
import { readArguments, settleRequest } from './request.ts';
import { runSteps } from './steps.ts';
import { finishingJob } from './unfinished.ts';

export async function deploy(verb: Verb, invocation: Invocation): Promise<number> {
  const layers = invocation.layers();
  // A mistake in our options shows before any chart is fetched.
  invocation.adopt(layers);
  const given = readArguments(verb, invocation);
  const helmRuns = new HelmRuns(invocation.world.env);
  try {
    const job = startJob(await settleRequest(given, invocation, helmRuns), layers, invocation, helmRuns);
    const first = await carryOut(job);
    const finishing = first.status !== 0 && !helmRuns.hasRendered ? await finishingJob(job, layers) : undefined;
    const { status, stdout } = finishing ? await carryOut(finishing) : first;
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

async function carryOut(started: Job): Promise<Ended> {
  const { helm, helmRuns } = started;
  if (helm.commandLine.value('output-dir') && helm.major === 3) {
    throw new UsageFailure(
      'under --output-dir, Helm 3 writes the manifests without its post-renderer',
      'Send stdout to a file instead, or use Helm 4.',
    );
  }
  const crds = await helmRuns.children.unlessStopped(chartCrds(started));
  const converted = await helmRuns.children.unlessStopped(withStoredApisConverted(started));
  const { job, isWritten } = await rehearse(converted, crds);
  return runSteps(job, crds, isWritten);
}

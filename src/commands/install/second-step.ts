// Adds the objects that were held back, as a revision of its own.
import { Failure } from '../../findings/failure.ts';
import { VALUES_FLAGS } from '../../helm/arguments.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Ended, StartOptions } from '../../system/children.ts';
import type { Cluster } from './cluster.ts';
import { clusterFlags, endProgress, type Job } from './job.ts';
import { waitForWebhooks } from './webhooks.ts';

const ATOMIC_FLAGS = ['atomic', 'rollback-on-failure'];
/** `upgrade` lacks these, or they would do again what the first step did. With no values, Helm takes the first step's. */
const FIRST_STEP_FLAGS = `create-namespace dependency-update force force-replace install replace reset-values
  reset-then-reuse-values server-side`.split(/\s+/);

/** `whole` is the first step's render. Helm renders again, and that is thrown away, since its random values are new. */
export async function addHeldBack(
  held: readonly KubeObject[],
  whole: string,
  job: Job,
  cluster: Cluster,
  captures: StartOptions['captures'],
): Promise<Ended> {
  const { request, helmRuns, helm, run } = job;
  const isAtomic = ATOMIC_FLAGS.some((name) => helm.commandLine.isOn(name));
  const flags = request.flags.without([...ATOMIC_FLAGS, ...FIRST_STEP_FLAGS, ...VALUES_FLAGS]).words;
  const wait = isAtomic && !helm.commandLine.isOn('wait') ? ['--wait'] : [];
  const args = ['upgrade', ...flags, ...wait, '--no-hooks', '--', request.release, request.chart];
  let ended: Ended;
  try {
    await helmRuns.children.unlessStopped(waitForWebhooks(held, job, cluster)).finally(() => endProgress(job));
    const rendered = await helmRuns.render(args, () => helm.major, captures);
    ended = 'status' in rendered ? rendered : await rendered.deliver(whole);
  } catch (error) {
    if (!isAtomic || !(error instanceof Failure)) throw error;
    const undone = await undo(job);
    error.message += `; ${undone}`;
    throw error;
  }
  if (ended.status !== 0 && isAtomic) run.messages.relay(`helm-fixup: ${await undo(job)}`);
  return ended;
}

/** Left to itself, Helm would go back only to the first step. Says what came of it. */
async function undo(job: Job): Promise<string> {
  const { request, helmRuns, run } = job;
  const before = storedIfReadable(run.caller)?.revision;
  const [verb, ...operands] =
    before === undefined ? ['uninstall', request.release] : ['rollback', request.release, String(before)];
  const flags = [...clusterFlags(job), ...request.flags.only(['timeout', 'no-hooks']), ...(before ? ['--wait'] : [])];
  const { problem } = await helmRuns.run([verb, ...flags, '--', ...operands], 'both');
  if (problem) return `to undo the first step, helm ${verb} ${problem}`;
  return before === undefined ? 'the release was uninstalled' : `the release was rolled back to revision ${before}`;
}

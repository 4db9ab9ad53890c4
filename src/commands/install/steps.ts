// Runs Helm for the release: once, or twice where objects must wait for a webhook of their own release.
import { noop } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import { describe, someOf } from '../../findings/words.ts';
import { VALUES_FLAGS } from '../../helm/arguments.ts';
import type { Ended, StartOptions } from '../../system/children.ts';
import { enforceStrict, writeSideEffects } from '../filter/prepare.ts';
import { ATOMIC_FLAGS, isAtomic, prepareUndo } from './atomic.ts';
import type { FolderObject } from './chart-crds.ts';
import type { Rendered } from './helm-runs.ts';
import { endProgress, helmArgs, type Job } from './job.ts';
import { plan, type Plan } from './plan.ts';
import { INSTALL_ONLY_FLAGS } from './request.ts';
import { waitForWebhooks } from './webhooks.ts';

const WAITING_FLAGS = [...ATOMIC_FLAGS, 'wait', 'wait-for-jobs'];
/** They would do again what the first step did. Given no values, Helm takes the first step's. */
const FIRST_STEP_FLAGS = [
  ...'create-namespace dependency-update force force-replace install reset-values reset-then-reuse-values'.split(' '),
  ...VALUES_FLAGS,
];

/** A Helm that waits for its manifests, and what it is to get. */
interface Planned extends Plan {
  readonly rendered: Rendered;
}

/** `areWritten` says that the CRDs of crds/ are in the cluster already. */
export async function runSteps(job: Job, crds: readonly FolderObject[], areWritten: boolean): Promise<Ended> {
  const { helm, request, run } = job;
  const before = run.findings.all.length;
  let first = await renderAndPlan(helm.call.args, job, crds, areWritten);
  if ('status' in first) return first;
  if (first.heldBack.length === 0) return deliver(first, job);

  if (WAITING_FLAGS.some((name) => helm.commandLine.isOn(name))) {
    // A workload may be ready only once a held-back object exists, so the wait belongs to the second step alone.
    await first.rendered.abandon();
    run.findings.all.length = before;
    const args = helmArgs({ ...request, flags: request.flags.without(WAITING_FLAGS) });
    first = await renderAndPlan(args, job, crds, areWritten);
    if ('status' in first) return first;
  }
  const names = someOf(first.heldBack.map(({ id }) => describe(id)));
  if (names) run.messages.note(`a second step adds what needs the release's own webhook: ${names}`);
  const undo = prepareUndo(job);
  try {
    const ended = await deliver(first, job).then((one) => (one.status === 0 ? secondStep(first, job) : one));
    const undone = ended.status === 0 ? undefined : await undo();
    if (undone) run.messages.relay(`helm-fixup: ${undone}`);
    return ended;
  } catch (error) {
    if (error instanceof Failure) error.message = [error.message, (await undo()) ?? []].flat().join('; ');
    throw error;
  }
}

/** A program that reads Helm's JSON or YAML expects one document, also where there are two steps. */
function capturesOf({ helm }: Job): StartOptions['captures'] {
  return /^(?:json|yaml)$/.test(helm.commandLine.value('output') ?? '') ? 'stdout' : undefined;
}

async function renderAndPlan(
  args: readonly string[],
  job: Job,
  crds: readonly FolderObject[],
  areWritten: boolean,
): Promise<Planned | Ended> {
  const { helm, helmRuns, run } = job;
  const rendering = helmRuns.render(args, () => helm.major, capturesOf(job));
  // Side by side with Helm's start. Where the cluster cannot be reached, Helm says so first.
  setImmediate(() => void job.cluster().catch(noop));
  const rendered = await rendering;
  if ('status' in rendered) return rendered;
  const planning = plan(rendered.manifests, crds, job, areWritten ? undefined : run.findings);
  return { ...(await rendered.during(planning)), rendered };
}

async function deliver(planned: Planned, { run, invocation }: Job): Promise<Ended> {
  const { rendered, prepared, writeFolderCrds, adopt } = planned;
  const apply = async (): Promise<void> => {
    for (const write of [prepared.apply, writeFolderCrds, adopt]) await write?.();
  };
  const writeFirst = async (): Promise<void> => {
    enforceStrict(run);
    await writeSideEffects({ ...prepared, apply }, invocation);
  };
  await rendered.during(writeFirst());
  run.messages.succeeded(run.findings);
  return rendered.deliver(planned.output);
}

/** Helm renders again, and that is thrown away, since its random values are new. */
async function secondStep({ heldBack, output, whole = output }: Plan, job: Job): Promise<Ended> {
  const { request, helmRuns, helm } = job;
  await helmRuns.children.unlessStopped(waitForWebhooks(heldBack, job)).finally(() => endProgress(job));
  const flags = request.flags.without([...ATOMIC_FLAGS, ...INSTALL_ONLY_FLAGS, ...FIRST_STEP_FLAGS]).words;
  const wait = isAtomic(job) && !helm.commandLine.isOn('wait') ? ['--wait'] : [];
  const args = ['upgrade', ...flags, ...wait, '--no-hooks', '--', request.release, request.chart];
  const rendered = await helmRuns.render(args, () => helm.major, capturesOf(job));
  return 'status' in rendered ? rendered : rendered.deliver(whole);
}

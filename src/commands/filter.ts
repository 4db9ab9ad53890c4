import { once } from 'lodash-es';
import { isGiven } from '../config/options.ts';
import { EDITING_OPTIONS } from '../config/schema.ts';
import { Failure } from '../findings/failure.ts';
import { describe } from '../findings/words.ts';
import { helmOf } from '../helm/caller.ts';
import { printable } from '../output/terminal.ts';
import { handOverInput } from '../pipeline/capture.ts';
import type { Fixing } from '../pipeline/fix-manifests.ts';
import type { Invocation } from '../pipeline/invocation.ts';
import { filterFixing, withRelease } from '../pipeline/on-cluster.ts';
import { prepare, writeSideEffects } from '../pipeline/prepare.ts';
import { asPlainHelmRenders, safeForCaller } from '../pipeline/round-trip.ts';
import type { Run } from '../pipeline/run.ts';
import { startRun } from '../pipeline/start.ts';
import { enforceStrict } from '../pipeline/strict.ts';
import { flagsBut, type Command } from './command.ts';

export const filterCommand: Command = {
  name: '',
  usage: '[options]',
  summary: 'the filter: manifests in on stdin, and out on stdout',
  details: `Examples:
  helm fixup install app ./chart -n shop --create-namespace
  helm install app ./chart -n shop --post-renderer helm-fixup --post-renderer-args --conform
  helm template app ./chart -n shop | helm-fixup check -n shop --label team=web --diff

Exit status: 0 done; 1 the input, the guard, the cluster or a chained program stopped the run; 2 wrong usage.`,
  flags: flagsBut('fail-on'),
  readsStdin: true,
  async run(invocation) {
    if (handOverInput(invocation)) return 0;
    const started = await startRun(invocation, invocation.layers(), invocation.parent);
    const input = once(() => invocation.readStdin());
    const run = await withRelease(started, input);
    return runFilter(invocation, run, input, filterFixing(run, invocation));
  },
};

export async function runFilter(
  invocation: Invocation,
  run: Run,
  read: () => Buffer | Promise<Buffer>,
  fixing: Fixing = {},
): Promise<number> {
  refuseOutputDir(run);
  const prepared = await prepare(async () => asPlainHelmRenders(await read(), run), run, fixing);
  const output = safeForCaller(prepared, run);
  enforceStrict(run);
  await writeSideEffects(prepared, invocation);
  run.findings.step('deliver', () =>
    invocation.print(invocation.world.stdout.kind === 'terminal' ? output.map(printable) : output),
  );
  for (const { id, why } of prepared.heldBack) run.messages.note(`${describe(id)} ${why}`);
  noteUnseenHooks(run);
  run.messages.succeeded(run.findings);
  return 0;
}

/** Helm 3 would write the chart's own text there, give us nothing, and succeed. */
function refuseOutputDir({ caller }: Run): void {
  const helm = helmOf(caller);
  if (helm?.major !== 3 || !helm.commandLine.value('output-dir')) return;
  throw new Failure(
    'Helm 3 writes the files of --output-dir without its post-renderer, so they are not repaired',
    'Run "helm fixup template" with the same arguments, and no --post-renderer.',
  );
}

function noteUnseenHooks({ options, caller, messages }: Run): void {
  const asked = EDITING_OPTIONS.filter((name) => isGiven(options.config[name]));
  if (asked.length === 0) return;
  const host = caller.kind === 'provider' ? 'Terraform' : helmOf(caller)?.major === 3 ? 'Helm 3' : undefined;
  const flags = asked.map((name) => `--${name}`).join(', ');
  if (host) messages.note(`${host} sends no hooks to a post-renderer, so ${flags} did not reach the chart's hooks`);
}

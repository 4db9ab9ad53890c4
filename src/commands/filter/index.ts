import { isGiven } from '../../config/remembered/record.ts';
import { EDITING_OPTIONS } from '../../config/schema.ts';
import { helmOf } from '../../helm/caller.ts';
import { printable } from '../../output/terminal.ts';
import { flagsBut, type Command } from '../command.ts';
import type { Invocation } from '../invocation.ts';
import { enforceStrict, prepare, writeSideEffects } from './prepare.ts';
import { startRun, type Run } from './run.ts';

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
  ignores: ['fail-on'],
  readsStdin: true,
  run: (invocation) =>
    runFilter(invocation, startRun(invocation, invocation.layers(), invocation.parent), () => invocation.readStdin()),
};

export async function runFilter(invocation: Invocation, run: Run, read: () => Buffer): Promise<number> {
  const prepared = await prepare(read, run);
  enforceStrict(run);
  await writeSideEffects(prepared, invocation);
  const { output } = prepared;
  run.findings.step('deliver', () =>
    invocation.print(invocation.world.stdout.kind === 'terminal' ? output.map(printable) : output),
  );
  noteUnseenHooks(run);
  run.messages.succeeded(run.findings);
  return 0;
}

function noteUnseenHooks({ options, caller, messages }: Run): void {
  const asked = EDITING_OPTIONS.filter((name) => isGiven(options.config[name]));
  if (asked.length === 0) return;
  const host = caller.kind === 'provider' ? 'Terraform' : helmOf(caller)?.major === 3 ? 'Helm 3' : undefined;
  const flags = asked.map((name) => `--${name}`).join(', ');
  if (host) messages.note(`${host} sends no hooks to a post-renderer, so ${flags} did not reach the chart's hooks`);
}

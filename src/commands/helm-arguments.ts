// Parts the command line of a verb into our flags and Helm's. helmfile speaks to helm-diff, so `diff` takes that dialect too.
import { basename } from 'node:path';
import { partition } from 'lodash-es';
import { GRAMMAR, type FlagName } from '../config/flags.ts';
import { spellFlag, tokenise, type Flag, type Grammar } from '../config/tokenise.ts';
import { UsageFailure } from '../findings/failure.ts';
import { HELM_GRAMMAR, isTrue } from '../helm/command-line.ts';
import { VERB_ALIASES } from '../helm/commands.ts';
import type { Split } from './command.ts';

const OWN_NAME = /^helm-fixup(?:\.exe)?$/;

const to = (name: string, value?: string): Flag => ({ name, value });

/** What each switch of helm-diff comes to here. */
const HELM_DIFF_SWITCHES: ReadonlyMap<string, readonly Flag[]> = new Map<string, readonly Flag[]>([
  // helmfile gives --create-namespace to the upgrade alone.
  ['allow-unreleased', [to('install'), to('create-namespace')]],
  ['color', [to('color', 'always')]],
  ['no-color', [to('color', 'never')]],
  ['suppress-secrets', [to('suppress', 'Secret')]],
  // We compare data with the live objects, and show each hook that changes, so these ask for nothing more.
  ...['include-tests', 'strip-trailing-cr', 'normalize-manifests', 'three-way-merge'].map(
    (name) => [name, []] as const,
  ),
  ['show-secrets', [to('show-secrets')]],
]);

/** helm-diff must be told what the cluster is. We ask it, as the upgrade will. */
const TOLD_OF_THE_CLUSTER = ['kube-version', 'api-versions'];

/** `args` start with Helm's verb, or have it as their first operand. */
export function splitHelmArguments(args: readonly string[], ours: readonly FlagName[], isDiff: boolean): Split {
  const isOurs = (name: string): boolean => ours.includes(name as FlagName);
  const grammar: Grammar = {
    longNameOf: (letter) => HELM_GRAMMAR.longNameOf(letter) ?? GRAMMAR.longNameOf(letter),
    takes: (name, next, operands) =>
      isDiff && name === 'color'
        ? /^(?:auto|always|never)$/.test(next)
        : (isOurs(name) ? GRAMMAR : HELM_GRAMMAR).takes(name, next, operands),
  };
  const read = tokenise(args, grammar);
  const flags = isDiff ? read.flags.flatMap(fromHelmDiff) : read.flags;
  const [own, helms] = partition(flags, ({ name }) => isOurs(name));
  const renderer = helms.findLast(({ name }) => name === 'post-renderer')?.value;
  const isUs = OWN_NAME.test(basename(renderer ?? ''));
  const [forUs, forHelm] = partition(helms, ({ name }) => isUs && name.startsWith('post-renderer'));
  const verb = read.operands.slice(0, 1).map((word) => VERB_ALIASES.get(word) ?? word);
  return {
    flags: own.map(spellFlag),
    operands: [...verb, ...forHelm.map(spellFlag), '--', ...read.operands.slice(1)],
    rendererArgs: isUs ? forUs.flatMap(({ name, value }) => (name === 'post-renderer-args' && value) || []) : undefined,
    mistake: flags.some(({ name }) => name === 'show-secrets')
      ? new UsageFailure("--show-secrets is refused, since no diff shows a Secret's data", 'Take it away.')
      : undefined,
  };
}

function fromHelmDiff(flag: Flag): readonly Flag[] {
  if (TOLD_OF_THE_CLUSTER.includes(flag.name)) return [];
  const meant = HELM_DIFF_SWITCHES.get(flag.name);
  if (!meant || (flag.name === 'color' && flag.value !== undefined && flag.value !== 'true'))
    return [flag.name === 'color' && flag.value === 'false' ? to('color', 'never') : flag];
  return isTrue(flag.value ?? 'true') ? meant : [];
}

// The guard's refusal, with the ways out.
import { groupBy } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { commandLine, describe, someOf } from '../findings/words.ts';
import type { Caller } from '../helm/caller.ts';
import { RESOURCE_POLICY } from '../kubernetes/annotations.ts';
import { CRD } from '../kubernetes/crd.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { DATA_KINDS } from '../kubernetes/kinds.ts';
import type { Departure } from './at-risk.ts';
import type { Unchecked } from './look.ts';

export function refusal(
  atRisk: readonly Departure[],
  caller: Caller,
  unchecked?: Unchecked,
  context?: string,
): Failure {
  const held = atRisk.length === 1 ? 'it holds' : 'they hold';
  const described = atRisk.map(({ id }) => describe(id));
  const names = `${someOf(described, 5)}, with all that ${held}`;
  const message = unchecked
    ? `refused: an upgrade could delete ${names}. That cannot be checked, because ${unchecked.reason}`
    : `refused: this upgrade would delete ${names}`;
  const protectable = atRisk.every(({ id }) => DATA_KINDS.has(groupKindOf(id)));
  const again = unchecked?.clusterKnown === false ? 'run this again with --no-guard' : 'run the same command again';
  const lines = [
    caller.kind === 'helm'
      ? 'If an option of the last upgrade is missing, such as --move or --then, put it back.'
      : undefined,
    'To keep what is live as it leaves the release, mark it:',
    ...annotateCommands(
      atRisk.map(({ id }) => id),
      context,
    ).map((command) => `  ${command}`),
    protectable ? `or upgrade once with --protect and the options as they were. Then ${again}.` : `Then ${again}.`,
    atRisk.some(({ inInput }) => inInput && !inInput.dropped)
      ? 'An object that moves or is renamed starts empty: its data does not follow it.'
      : undefined,
    unchecked && !unchecked.clusterKnown && caller.kind !== 'helm'
      ? 'With --kube-context NAME the guard can look for itself.'
      : undefined,
    `For ${caller.kind === 'helm' ? 'a deletion that is meant' : 'a first install, or a deletion that is meant'}, pass --no-guard.`,
  ];
  return new Failure(message, lines.filter(Boolean).join('\n'));
}

/** One for each namespace. */
export function annotateCommands(ids: readonly ObjectId[], context: string | undefined): string[] {
  const byNamespace = groupBy(ids, (id) => id.namespace ?? '');
  return Object.entries(byNamespace).map(([namespace, within]) =>
    commandLine([
      'kubectl',
      'annotate',
      ...(context ? [`--context=${context}`] : []),
      ...(namespace ? [`--namespace=${namespace}`] : []),
      '--overwrite',
      ...within.map((id) => `${groupKindOf(id).replace(CRD, 'crd').toLowerCase()}/${id.name}`),
      `${RESOURCE_POLICY}=keep`,
    ]),
  );
}

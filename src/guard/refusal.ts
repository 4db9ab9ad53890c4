// The guard's refusal, with the ways out.
import { groupBy, partition } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { commandLine, describe, someOf } from '../findings/words.ts';
import { RESOURCE_POLICY } from '../kubernetes/annotations.ts';
import { CRD } from '../kubernetes/crd.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import { DATA_KINDS } from '../kubernetes/kinds.ts';
import type { Deletion, LeftBehind, Losses } from './losses.ts';
import type { Unchecked } from './sight.ts';

export interface Circumstances {
  readonly verb: 'upgrade' | 'rollback';
  /** Whether the stored revision was seen. Without it, this may be a first install. */
  readonly seesRelease: boolean;
  readonly unchecked?: Unchecked;
  /** The kubeconfig's context, for the commands that are offered. */
  readonly context?: string;
}

const SHOWN = 5;

export function refusal({ deletions, leftBehind }: Losses, circumstances: Circumstances): Failure {
  const { verb, seesRelease, unchecked } = circumstances;
  const deleted = new Set(deletions.map(({ id }) => describe(id)));
  const onlyLeft = leftBehind.filter(({ old }) => !deleted.has(describe(old.id)));
  const harm = [...describeDeletions(deletions), ...onlyLeft.map(describeLeftBehind)].join('; and ');
  const message = unchecked
    ? `refused: ${verb === 'upgrade' ? 'an' : 'a'} ${verb} could ${harm}. That cannot be checked, because ${unchecked.reason}`
    : `refused: this ${verb} would ${harm}`;
  const [asHooks, markable] = partition(deletions, ({ asHook }) => asHook);
  const lines = [
    seesRelease &&
      verb === 'upgrade' &&
      markable.length + leftBehind.length > 0 &&
      'If an option of the last upgrade is missing, such as --move or --then, put it back.',
    ...howToKeep(markable, circumstances),
    asHooks.length > 0 &&
      `Helm deletes an object to make a hook in its place, even one marked keep. Leave it an ordinary object, by the chart's values or by a --patch that removes its helm.sh/hook annotation.`,
    leftBehind.some(({ byName }) => byName) &&
      "Go on mounting the old claim, by the chart's values (often existingClaim) or a --patch. Or first create the new claims from the old volume.",
    leftBehind.some(({ byName }) => !byName) &&
      "Claims are named after their StatefulSet and its claim template, so data follows neither. Keep the old names, by the chart's values or a --patch, or first create the new claims from the old volumes.",
    unchecked?.clusterKnown === false && !seesRelease && 'With --kube-context NAME the guard can look for itself.',
    `For ${seesRelease ? '' : 'a first install, or '}${deletions.length > 0 ? 'a deletion' : 'an empty start'} that is meant, pass --no-guard.`,
  ];
  return new Failure(message, lines.filter(Boolean).join('\n'));
}

function describeDeletions(deletions: readonly Deletion[]): string[] {
  const nameOf = ({ id, asHook }: Deletion): string => `${describe(id)}${asHook ? ', which becomes a hook' : ''}`;
  const [partly, whole] = partition(deletions, ({ keys, claims }) => keys ?? claims);
  const held = whole.length === 1 ? 'it holds' : 'they hold';
  return [
    ...(whole.length > 0 ? [`delete ${someOf(whole.map(nameOf), SHOWN)}, with all that ${held}`] : []),
    ...partly.map((each) => {
      const lost = each.keys
        ? `keys that only the live one has (${someOf(each.keys, SHOWN)})`
        : `its claims${listOf(each.claims ?? [])}`;
      return `delete ${nameOf(each)}, with ${lost}`;
    }),
  ];
}

function describeLeftBehind({ old, heir, claims }: LeftBehind): string {
  const starter = describe(old.id) === describe(heir.id) ? 'it' : describe(heir.id);
  return `leave behind the claims of ${describe(old.id)}${listOf(claims)}, while ${starter} starts on empty volumes`;
}

function listOf(claims: readonly ObjectId[]): string {
  const names = claims.map(({ name = '' }) => name);
  return names.length > 0 ? ` (${someOf(names, SHOWN)})` : '';
}

function howToKeep(deletions: readonly Deletion[], { unchecked, context }: Circumstances): string[] {
  if (deletions.length === 0) return [];
  const again = unchecked?.clusterKnown === false ? 'run this again with --no-guard' : 'run the same command again';
  const isProtectable = deletions.every(({ id, claims }) => DATA_KINDS.has(groupKindOf(id)) || claims);
  const ids = deletions.map(({ id }) => id);
  return [
    'To keep what is live as it leaves the release, mark it:',
    ...annotateCommands(ids, context).map((command) => `  ${command}`),
    isProtectable ? `or upgrade once with --protect and the options as they were. Then ${again}.` : `Then ${again}.`,
    ...(deletions.some(({ isMoved }) => isMoved)
      ? ['An object that moves or is renamed starts empty: its data does not follow it.']
      : []),
  ];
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

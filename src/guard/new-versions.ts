// Helm 4.0.0 to 4.1.0 take an object with a new apiVersion for another one. They update it, and then delete it as the old one.
import { groupBy } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { describe, someOf } from '../findings/words.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { storedRelease } from '../helm/stored-release.ts';
import { isHook, RESOURCE_POLICY } from '../kubernetes/annotations.ts';
import type { KubeObject } from '../manifest/object.ts';
import { keyOf, namespaceOf, type Streams } from './at-risk.ts';
import { look, type Looking } from './look.ts';
import { annotateCommands } from './refusal.ts';

const MENDED_IN = '4.1.1';

interface VersionChange {
  /** As it is stored. */
  readonly id: ObjectId;
  readonly to: string;
  /** Whether a live `keep` is still there when Helm looks for it, which is after the update. */
  readonly keepsMark: boolean;
}

export async function refuseNewVersions(helm: CallingHelm, run: Streams & Looking): Promise<void> {
  const changes = helm.major === 4 ? versionChanges(helm, run) : [];
  if (changes.length === 0 || !helm.isBefore(MENDED_IN)) return;
  // Where the old version is no longer served, Helm stops by itself. An object that is absent it creates, and deletes.
  const { live, unchecked, context } = await look(
    changes.map(({ id }) => id),
    run,
    'own version',
  );
  const exposed = changes.filter(({ keepsMark }, index) => {
    const found = live[index];
    return unchecked ?? (found !== undefined && !(keepsMark && found?.annotations?.[RESOURCE_POLICY] === 'keep'));
  });
  if (exposed.length === 0) return;
  const names = someOf(
    exposed.map(({ id, to }) => `${describe(id)} (${id.apiVersion} to ${to})`),
    5,
  );
  const cause = `Helm ${helm.version()} deletes an object whose apiVersion changes`;
  const message = unchecked
    ? `refused: this upgrade could delete ${names}, since ${cause}. That cannot be checked, because ${unchecked.reason}`
    : `refused: this upgrade would delete ${names}, since ${cause}`;
  const canMark = !unchecked && !live.includes(null) && exposed.every(({ keepsMark }) => keepsMark);
  const marking = annotateCommands(
    exposed.map(({ id }) => id),
    context,
  ).map((command) => `  ${command}`);
  const remedy = [
    `Run the same command with Helm ${MENDED_IN} or later.`,
    ...(canMark ? ['Or mark what is live, and run it again with this Helm:', ...marking] : []),
    'For a deletion that is meant, pass --no-guard.',
  ];
  throw new Failure(message, remedy.join('\n'));
}

function versionChanges(helm: CallingHelm, streams: Streams): VersionChange[] {
  const output = groupBy(
    streams.output.filter((each) => !isHook(each)),
    ({ id }) => keyOf(id, streams),
  );
  const replaces = helm.commandLine.isOn('force-replace') || helm.commandLine.isOn('force');
  return (storedRelease(helm)?.objects ?? []).flatMap((old) => {
    const heirs = output[keyOf(old.id, streams)] ?? [];
    const last = heirs.at(-1);
    if (
      !last ||
      old.id.name === undefined ||
      isKept(last) ||
      heirs.some(({ id }) => id.apiVersion === old.id.apiVersion)
    )
      return [];
    const id = { ...old.id, namespace: namespaceOf(old.id, streams) };
    // The update takes away a mark that only the old manifest had.
    return { id, to: last.id.apiVersion, keepsMark: !replaces && !isKept(old) };
  });
}

function isKept(object: KubeObject): boolean {
  return object.annotation(RESOURCE_POLICY) === 'keep';
}

// Helm 4.0.0 to 4.1.0 take an object with a new apiVersion for another one. They update it, and then delete it as the old one.
import { groupBy } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import type { ObjectId } from '../findings/finding.ts';
import { describe, someOf } from '../findings/words.ts';
import { isHook, isMarkedKeep } from '../kubernetes/annotations.ts';
import { isLiveKept } from '../kubernetes/live-object.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import type { KubeObject } from '../manifest/object.ts';
import { placed, placedKey, type Change } from './change.ts';
import { annotateCommands } from './refusal.ts';
import type { Sight, Unchecked } from './sight.ts';

export const MENDED_IN = '4.1.1';

export interface VersionChange {
  /** As it is stored. */
  readonly id: ObjectId;
  readonly to: string;
  /** Whether a live `keep` is still there when Helm looks for it, which is after the update. */
  readonly keepsMark: boolean;
}

export function refuseNewVersions(
  changes: readonly VersionChange[],
  seen: Sight | Unchecked,
  helmVersion: string,
  context: string | undefined,
): void {
  const [sight, unchecked] = 'reason' in seen ? [undefined, seen] : [seen, undefined];
  // Where the old version is no longer served, Helm stops by itself. An object that is absent it creates, and deletes.
  const exposed = changes.filter(
    ({ id, keepsMark }) =>
      !sight ||
      (sight.served.has(`${id.apiVersion}/${id.kind}`) && !(keepsMark && isLiveKept(sight.objects.get(objectKey(id))))),
  );
  if (exposed.length === 0) return;
  const names = someOf(
    exposed.map(({ id, to }) => `${describe(id)} (${id.apiVersion} to ${to})`),
    5,
  );
  const cause = `Helm ${helmVersion} deletes an object whose apiVersion changes`;
  const message = unchecked
    ? `refused: this upgrade could delete ${names}, since ${cause}. That cannot be checked, because ${unchecked.reason}`
    : `refused: this upgrade would delete ${names}, since ${cause}`;
  const canMark = exposed.every(({ id, keepsMark }) => keepsMark && sight?.objects.has(objectKey(id)));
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

/** `replaces` is Helm's --force-replace. */
export function versionChanges(before: readonly KubeObject[], change: Change, replaces: boolean): VersionChange[] {
  const output = groupBy(
    change.after.filter((each) => !isHook(each)),
    ({ id }) => placedKey(id, change),
  );
  return before.flatMap((old) => {
    const heirs = output[placedKey(old.id, change)] ?? [];
    const last = heirs.at(-1);
    const keepsVersion = heirs.some(({ id }) => id.apiVersion === old.id.apiVersion);
    if (!last || old.id.name === undefined || isMarkedKeep(last) || keepsVersion) return [];
    // The update takes away a mark that only the old manifest had.
    return { id: placed(old.id, change), to: last.id.apiVersion, keepsMark: !replaces && !isMarkedKeep(old) };
  });
}

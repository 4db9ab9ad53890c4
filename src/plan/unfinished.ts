// Helm rolls back from the last revision's manifest, as if all of it had been applied. After a failure or an interruption,
// some objects are still as an earlier revision made them.
import { groupBy, isEqual, maxBy } from 'lodash-es';
import { count } from '../findings/words.ts';
import { objectKey } from '../kubernetes/object-key.ts';
import { namesRelease, type ReleaseId } from '../kubernetes/ownership.ts';
import type { KubeObject } from '../manifest/object.ts';
import { bodyOf, type Placed } from '../manifest/placed.ts';
import { toJson } from '../yaml/edit/write.ts';
import type { Fields } from '../yaml/value.ts';
import { asStored, covers } from './client-patch.ts';
import type { Amend } from './steps.ts';

export interface Unfinished {
  readonly revision: number;
  readonly release: ReleaseId;
  /** The objects of the last finished revision and of those after it, oldest first, without the last revision's. */
  readonly earlier: readonly Placed[];
  readonly last: readonly Placed[];
  readonly target: readonly Placed[];
}

/** The objects that a rollback must start from, and the step that shows them to Helm. */
export function startingPoint({ revision, release, earlier, last, target }: Unfinished): {
  objects: KubeObject[];
  steps: Amend[];
} {
  const body = ({ object, id }: Placed): Fields => bodyOf(object, id);
  const byKey = (objects: readonly Placed[]): Record<string, Placed[]> => groupBy(objects, ({ id }) => objectKey(id));
  const [ofLast, ofTarget] = [byKey(last), byKey(target)];
  const isAmong = (each: Placed, others: readonly Placed[] = []): boolean =>
    others.some((other) => isEqual(body(each), body(other)));
  const older = Object.entries(byKey(earlier)).flatMap(([key, ofEarlier]) => {
    const versions = [...ofEarlier, ...(ofLast[key] ?? [])].filter(
      (each) => each.live && namesRelease(each.live, release) && !isAmong(each, ofTarget[key]),
    );
    // The version that the live object bears out most fully, or else the latest.
    const borneOut = versions.filter((each) => covers(each.live, asStored(body(each))));
    const chosen = maxBy(borneOut, (each) => toJson(body(each)).length) ?? versions.at(-1);
    return chosen && !isAmong(chosen, ofLast[key]) ? [chosen] : [];
  });
  const replaced = byKey(older);
  const objects = [...last.filter(({ id }) => !replaced[objectKey(id)]), ...older].map(({ object }) => object);
  const put = older.map((each) => ({ id: each.id, body: body(each) }));
  const why = `revision ${revision} was not finished, so Helm starts from an earlier one for ${count(put.length, 'object')}`;
  return { objects, steps: put.length > 0 ? [{ do: 'amend', revision, put, why }] : [] };
}

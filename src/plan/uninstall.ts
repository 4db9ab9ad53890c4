// The plan of an uninstall. Helm looks for `keep` only in the stored manifest, and not on the live object.
import { set } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { otherOwnerOf } from '../guard/taken-over.ts';
import { RESOURCE_POLICY } from '../kubernetes/annotations.ts';
import { isLiveKept } from '../kubernetes/live-object.ts';
import type { ReleaseId } from '../kubernetes/ownership.ts';
import { eventsOf } from '../manifest/hooks.ts';
import { bodyOf, type Placed } from '../manifest/placed.ts';
import { shown } from './changes.ts';
import { leaveToOwner } from './cures/left-behind.ts';
import { stepsOnly, type Plan } from './index.ts';
import type { Step, Verdict } from './steps.ts';

export interface Uninstalling {
  readonly release: ReleaseId;
  readonly revision: number;
  readonly objects: readonly Placed[];
  /** Those that Helm will look at. */
  readonly hooks: readonly Omit<Placed, 'live'>[];
  /** What holds data and goes. */
  readonly data: readonly ObjectId[];
  readonly earlier: readonly Verdict[];
}

/** Helm leaves an object whose manifest has any policy at all. */
function isKeptByHelm({ object }: Placed): boolean {
  return object.annotation(RESOURCE_POLICY) !== undefined;
}

export function goes(placed: Placed, release: ReleaseId): boolean {
  const { live } = placed;
  return live !== undefined && !isLiveKept(live) && !isKeptByHelm(placed) && !otherOwnerOf(live, release);
}

export function planUninstall({ release, revision, objects, hooks, data, earlier }: Uninstalling): Plan {
  const ofOthers = objects.flatMap((each) => {
    const owner = isLiveKept(each.live) || isKeptByHelm(each) ? undefined : otherOwnerOf(each.live, release);
    return owner ? leaveToOwner(each.id, owner, revision) : [];
  });
  const kept = objects.filter((each) => isLiveKept(each.live) && !isKeptByHelm(each));
  const steps = kept.map(({ id, object }): Step => {
    const body = set(bodyOf(object, id), ['metadata', 'annotations', RESOURCE_POLICY], 'keep');
    return {
      do: 'amend',
      id,
      revision,
      put: [{ id, body }],
      lasts: true,
      why: 'it stays, since the live object is marked keep',
    };
  });
  const told = data.map((id): Step => ({ do: 'tell', id, why: 'it is deleted, with the data that it holds' }));
  return {
    ...stepsOnly('uninstall', [...earlier, ...steps, ...ofOthers, ...told]),
    changes: objects
      .filter((each) => goes(each, release))
      .map(({ id, live }) => ({ id, action: 'delete', before: live && shown(live) })),
    hooks: hooks
      .map(({ id, object }) => ({
        id,
        events: eventsOf(object, 'delete'),
        before: bodyOf(object, id),
        after: bodyOf(object, id),
      }))
      .filter(({ events }) => events.length > 0),
  };
}

import { isForbidden } from '../../../cluster/client.ts';
import { LiveObjects } from '../../../cluster/live-objects.ts';
import { Failure, reasonOf } from '../../../findings/failure.ts';
import type { ObjectId } from '../../../findings/finding.ts';
import { describe } from '../../../findings/words.ts';
import { isLastingHook, isOrdinary } from '../../../fixes/shared/sync-order.ts';
import { holdsKeys } from '../../../guard/holds-data.ts';
import type { LiveObject } from '../../../kubernetes/live-object.ts';
import type { Scopes } from '../../../kubernetes/scopes.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Placed } from '../../../manifest/placed.ts';

/** Helm cannot apply what its user may not read. Argo CD can, so here such an object must not pass for absent. */
export class SidecarReader extends LiveObjects {
  /** Argo CD makes a hook anew at each sync, so nothing of it must stay but a value that others go on reading. */
  override placed(objects: readonly KubeObject[], scopes?: Scopes): Promise<Placed[]> {
    return super.placed(
      objects.filter((each) => isOrdinary(each) || (holdsKeys(each) && isLastingHook(each))),
      scopes,
    );
  }

  override async peek(id: ObjectId): Promise<LiveObject | undefined> {
    try {
      return await this.get(id);
    } catch (error) {
      if (!isForbidden(error)) throw error;
      throw new Failure(
        `cannot tell what must stay of ${describe(id)}: ${reasonOf(error)}`,
        "The sidecar's operator can add the right to get that kind to its role.",
      );
    }
  }
}

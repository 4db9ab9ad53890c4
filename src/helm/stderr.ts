// Helm 3 hides our stderr when we succeed and Helm 4 always does, so messages also go to where Helm's own go.
import { stderrOf } from '../system/foreign-stderr.ts';
import type { Sink } from '../system/world.ts';
import type { CallingHelm } from './calling-helm.ts';

/** More than Helm writes when its post-renderer fails. */
const ROOM_FOR_HELM = 512;

/** Where to repeat what Helm would hide; undefined where it shows it, or cannot be reached. */
export function helmStderr(helm: CallingHelm, failing: boolean): Sink | undefined {
  const { pid } = helm.call;
  if (pid === undefined || (failing && helm.major === 3)) return undefined;
  return stderrOf(pid, failing ? ROOM_FOR_HELM : 0);
}

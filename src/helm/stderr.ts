// Helm 3 hides our stderr when we succeed and Helm 4 always does, so messages also go to where Helm's own go.
import { stderrNameOf, stderrOf, terminal } from '../system/foreign-stderr.ts';
import type { ProcessInfo } from '../system/processes.ts';
import type { Sink } from '../system/world.ts';
import { isHelmfile } from './caller.ts';
import type { CallingHelm } from './calling-helm.ts';

/** More than Helm writes when its post-renderer fails. */
const ROOM_FOR_HELM = 512;

/** Where to repeat what Helm would hide; undefined where it shows it, or where nothing can be reached. */
export function helmStderr(helm: CallingHelm, failing: boolean): Sink | undefined {
  const { processes = [] } = helm.call;
  const pid = processes[0]?.pid;
  if (pid === undefined || (failing && helm.major === 3)) return undefined;
  const host = capturerOf(pid, processes);
  const ofHost = (): Sink | undefined => host && stderrOf(host.pid, 'unknown');
  // helmfile shows what Helm said only when Helm fails.
  const pastHelmfile = !failing && host && isHelmfile(host) ? ofHost() : undefined;
  return pastHelmfile ?? stderrOf(pid, failing ? ROOM_FOR_HELM : 0) ?? terminal() ?? ofHost();
}

/** The program that gave Helm a pipe or a socket as its stderr, through any script between the two. */
function capturerOf(pid: number, above: readonly ProcessInfo[]): ProcessInfo | undefined {
  const name = stderrNameOf(pid) ?? '';
  if (!/^(?:pipe|socket):/.test(name)) return undefined;
  return above.find((ancestor) => stderrNameOf(ancestor.pid) !== name);
}

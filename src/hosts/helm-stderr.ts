// Helm 3 hides our stderr when we succeed and Helm 4 always does, so messages also go to where Helm's own go.
import { constants, openSync, readFileSync } from 'node:fs';
import { sinkOn, type Sink } from '../system/world.ts';
import type { CallingHelm } from './calling-helm.ts';

/** More than Helm writes when its post-renderer fails. */
const ROOM_FOR_HELM = 512;

/** Helm's stderr, or else the terminal. A socket cannot be opened through /proc, and then there may be neither. */
export function helmStderr({ process: { pid } }: CallingHelm, failing: boolean): Sink | undefined {
  for (const path of [`/proc/${pid}/fd/2`, '/dev/tty']) {
    try {
      const sink = sinkOn(openSync(path, constants.O_WRONLY | constants.O_APPEND | constants.O_NONBLOCK));
      // Under `2>file` Helm writes at its own offset, over whatever we append.
      if (failing && sink.kind === 'file' && !appends(pid)) sink.write(`${' '.repeat(ROOM_FOR_HELM)}\n`);
      return sink;
    } catch {
      continue;
    }
  }
  return undefined;
}

function appends(pid: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/2`, 'utf8'))?.[1] ?? '0';
  return (parseInt(flags, 8) & constants.O_APPEND) !== 0;
}

/** The environment does not tell: Helm 3 hands a plugin's variables down too. */
export function showsOurErrors(helm: CallingHelm): boolean {
  return helm.run(['version', '--short']).stdout.toString().startsWith('v3.');
}

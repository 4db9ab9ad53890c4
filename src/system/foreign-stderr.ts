// Writing to where another process's stderr goes.
import { constants, openSync, readFileSync } from 'node:fs';
import { sinkOn, type Sink } from './world.ts';

/**
 * A process's stderr, or else the terminal. A socket cannot be opened through /proc, and then there may be neither.
 * `room` is how many bytes that process may yet write.
 */
export function stderrOf(pid: number, room: number): Sink | undefined {
  for (const path of [`/proc/${pid}/fd/2`, '/dev/tty']) {
    try {
      const sink = sinkOn(openSync(path, constants.O_WRONLY | constants.O_APPEND | constants.O_NONBLOCK));
      // Under `2>file` the process writes at its own offset, over whatever we append.
      if (room > 0 && sink.kind === 'file' && !appends(pid)) sink.write(`${' '.repeat(room)}\n`);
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

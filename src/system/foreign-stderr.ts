// Writing to where another process's stderr goes. Only Linux lets us, and never to a socket.
import { closeSync, constants, openSync, readFileSync, readlinkSync } from 'node:fs';
import { sinkOn, type Sink } from './world.ts';

/**
 * Under `2>file` a process writes at its own offset, over whatever we append. `room` is how many bytes it may yet write;
 * where that is not known, such a file is left alone.
 */
export function stderrOf(pid: number, room: number | 'unknown'): Sink | undefined {
  return opened(`/proc/${pid}/fd/2`, (sink) => {
    if (room === 0 || sink.kind !== 'file' || appends(pid)) return true;
    if (room !== 'unknown') sink.write(`${' '.repeat(room)}\n`);
    return room !== 'unknown';
  });
}

export function terminal(): Sink | undefined {
  return opened('/dev/tty', () => true);
}

/** The same for two processes that share their stderr. */
export function stderrNameOf(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/fd/2`);
  } catch {
    return undefined;
  }
}

function opened(path: string, prepare: (sink: Sink) => boolean): Sink | undefined {
  try {
    const descriptor = openSync(path, constants.O_WRONLY | constants.O_APPEND | constants.O_NONBLOCK);
    const sink = sinkOn(descriptor);
    if (prepare(sink)) return sink;
    closeSync(descriptor);
  } catch {
    // It is a socket, another user's, or not there.
  }
  return undefined;
}

function appends(pid: number): boolean {
  const flags = /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/2`, 'utf8'))?.[1] ?? '0';
  return (parseInt(flags, 8) & constants.O_APPEND) !== 0;
}

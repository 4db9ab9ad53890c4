// Blocking reads and writes. Node's streams cost a small chart more time than its whole repair.
import { fstatSync, readSync, writeSync } from 'node:fs';

const CHUNK_BYTES = 256 * 1024;

/** Repeats a call on a descriptor that someone else has made non-blocking. */
function whenReady(call: () => number): number {
  for (;;) {
    try {
      return call();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** Reads to the end, or until it has more than `limit` bytes. */
export function readAll(descriptor: number, limit: number): Buffer {
  // Pages that are never written cost no memory.
  let buffer = Buffer.allocUnsafeSlow(Math.min(fstatSync(descriptor).size, limit) + 32 * CHUNK_BYTES);
  let length = 0;
  while (length <= limit) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, limit + 1));
    const read = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (read === 0) break;
    length += read;
  }
  return buffer.subarray(0, length);
}

export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) done += whenReady(() => writeSync(descriptor, bytes, done));
}

// Blocking reads and writes. Node's streams cost a small chart more time than its whole repair.
import { readSync, writeSync } from 'node:fs';

/** Whole, or in pieces. */
export type Text = string | readonly string[];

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

/** Reads to the end, or until it has more than `limit` bytes. They are gone when `use` returns. */
export function readAll<T>(descriptor: number, limit: number, use: (bytes: Buffer) => T): T {
  // It grows with no copy, and gives its pages back at once, where a Buffer would wait for a full collection.
  const memory = new ArrayBuffer(0, { maxByteLength: limit + CHUNK_BYTES });
  let length = 0;
  while (length <= limit) {
    memory.resize(length + CHUNK_BYTES);
    const read = whenReady(() => readSync(descriptor, Buffer.from(memory, length, CHUNK_BYTES)));
    if (read === 0) break;
    length += read;
  }
  const result = use(Buffer.from(memory, 0, length));
  memory.resize(0);
  return result;
}

export function writeAll(descriptor: number, text: Text): void {
  const encoder = new TextEncoder();
  const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let length = 0;
  const flush = (): void => {
    for (let done = 0; done < length;) done += whenReady(() => writeSync(descriptor, chunk, done, length - done));
    length = 0;
  };
  for (let rest of [text].flat()) {
    while (rest !== '') {
      const { read, written } = encoder.encodeInto(rest, chunk.subarray(length));
      length += written;
      rest = rest.slice(read);
      if (rest !== '') flush();
    }
  }
  flush();
}

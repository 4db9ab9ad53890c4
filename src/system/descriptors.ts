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

/** Reads to the end, or until it has more than `limit` bytes. The memory is resizable, so its reader can free it. */
export function readAll(descriptor: number, limit: number): Buffer {
  let memory = new ArrayBuffer(0, { maxByteLength: 32 * CHUNK_BYTES });
  let length = 0;
  while (length <= limit) {
    if (length + CHUNK_BYTES > memory.maxByteLength) memory = withMoreRoom(memory, limit + CHUNK_BYTES);
    memory.resize(length + CHUNK_BYTES);
    const read = whenReady(() => readSync(descriptor, Buffer.from(memory, length, CHUNK_BYTES)));
    if (read === 0) break;
    length += read;
  }
  return Buffer.from(memory, 0, length);
}

/** Room for the whole limit from the start would be too much under `ulimit -v`. */
function withMoreRoom(memory: ArrayBuffer, most: number): ArrayBuffer {
  const larger = new ArrayBuffer(memory.byteLength, { maxByteLength: Math.min(4 * memory.maxByteLength, most) });
  new Uint8Array(larger).set(new Uint8Array(memory));
  memory.resize(0);
  return larger;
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

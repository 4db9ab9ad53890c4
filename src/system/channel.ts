// One answer, on being asked, between two processes of ours, over a socket in a private folder.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { Failure, reasonOf } from '../findings/failure.ts';

export interface Question {
  answer(text: string): void;
}

export interface Listener {
  readonly asked: Promise<Question>;
  close(): void;
}

/** It ends each message, so that one that a killed process left half written is never taken for the whole. */
const END = Buffer.from('\0end of message\0');

/** A socket's path may have about a hundred bytes, which a temporary folder alone can take up, so it is opened from within. */
function atSocket<T>(folder: string, open: (address: string) => T): T {
  const name = `${basename(folder)}.sock`;
  if (process.platform === 'win32') return open(join('\\\\?\\pipe', folder, name));
  const before = process.cwd();
  process.chdir(folder);
  try {
    return open(name);
  } finally {
    process.chdir(before);
  }
}

function receive(socket: Socket): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let tail = Buffer.alloc(0);
  return new Promise((resolve) => {
    socket.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      tail = Buffer.concat([tail, chunk.subarray(-END.length)]).subarray(-END.length);
      if (tail.equals(END)) resolve(Buffer.concat(chunks).subarray(0, -END.length));
    });
    socket.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
  });
}

export async function listen(folder: string): Promise<Listener> {
  let take: ((question: Question) => void) | undefined;
  const asked = new Promise<Question>((resolve) => (take = resolve));
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    take?.({ answer: (text) => void socket.end(Buffer.concat([Buffer.from(text), END])) });
  });
  atSocket(folder, (address) => server.listen(address));
  await once(server, 'listening').catch((error: unknown) => {
    throw new Failure(`cannot open a socket in ${folder}: ${reasonOf(error)}`, 'Set TMPDIR to a local folder.');
  });
  return { asked, close: () => void server.close() };
}

/** Undefined where the other side is gone. */
export function ask(folder: string): Promise<Buffer | undefined> {
  return receive(atSocket(folder, (address) => connect(address)));
}

import { fstatSync } from 'node:fs';
import { createRequire } from 'node:module';
import { readAll, writeAll } from './descriptors.ts';
import { ancestors, type ProcessInfo } from './processes.ts';

export type StreamKind = 'terminal' | 'file' | 'pipe';

export interface Sink {
  readonly kind: StreamKind;
  write(text: string): void;
}

/** What a run takes from its process, as a parameter, so that tests and the snapshot's warm-up can give their own. */
export interface World {
  readonly env: NodeJS.ProcessEnv;
  readonly stdin: { readonly kind: StreamKind; read(limit: number): Buffer };
  readonly stdout: Sink;
  readonly stderr: Sink;
  ancestors(): readonly ProcessInfo[];
}

export function processWorld(): World {
  return {
    env: process.env,
    stdin: { kind: kindOf(0), read: (limit) => readAll(0, limit) },
    stdout: sinkOn(1),
    stderr: sinkOn(2),
    ancestors,
  };
}

export function sinkOn(descriptor: number): Sink {
  return { kind: kindOf(descriptor), write: (text) => writeAll(descriptor, text) };
}

/** /dev/null counts as a file: no program reads what goes there. */
function kindOf(descriptor: number): StreamKind {
  const stats = fstatSync(descriptor);
  if (!stats.isCharacterDevice()) return stats.isFile() ? 'file' : 'pipe';
  // Loading node:tty loads the network stack, which a run between two pipes has no use for.
  const tty = createRequire(process.execPath)('node:tty') as { isatty(descriptor: number): boolean };
  return tty.isatty(descriptor) ? 'terminal' : 'file';
}

import { fstatSync, statSync } from 'node:fs';
import type * as tty from 'node:tty';
import { builtIn } from './built-in.ts';
import { readAll, writeAll, type Text } from './descriptors.ts';
import { ancestors, type ProcessInfo } from './processes.ts';

export type StreamKind = 'terminal' | 'file' | 'pipe';

export interface Sink {
  readonly kind: StreamKind;
  write(text: Text): void;
}

/** What a run takes from its process, as a parameter, so that tests and the snapshot's warm-up can give their own. */
export interface World {
  readonly env: NodeJS.ProcessEnv;
  readonly stdin: { readonly kind: StreamKind; read(limit: number): Buffer };
  readonly stdout: Sink;
  readonly stderr: Sink;
  ancestors(): readonly ProcessInfo[] | Promise<readonly ProcessInfo[]>;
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
  if (stats.rdev === statSync('/dev/null', { throwIfNoEntry: false })?.rdev) return 'file';
  return builtIn<typeof tty>('node:tty').isatty(descriptor) ? 'terminal' : 'file';
}

// A patch or a kustomization that carries its files with it, so that it reads none of the machine's.
import { resolve, sep } from 'node:path';
import * as v from 'valibot';
import { Failure } from '../findings/failure.ts';
import type { Value } from '../yaml/value.ts';
import type { Files, PathKind } from './files.ts';

/** Where such files seem to lie. It is never looked up on disk. */
export const EMBEDDED_ROOT = '/remembered';

export const EMBEDDED = v.strictObject({
  value: v.unknown(),
  /** Where a relative path inside the value starts. */
  folder: v.optional(v.string()),
  /** The text of each file, by its path. */
  files: v.record(v.string(), v.string()),
});

export type Embedded = { value: Value; folder?: string; files: Record<string, string> };

export function isEmbedded(given: unknown): given is Embedded {
  return v.is(EMBEDDED, given);
}

/** Serves these files, and nothing else. */
export function embeddedFiles(texts: Embedded['files']): Files {
  const byPath = new Map(Object.entries(texts).map(([path, text]) => [resolve(EMBEDDED_ROOT, path), text]));
  return {
    kind(path): PathKind {
      const whole = resolve(path);
      if (byPath.has(whole)) return 'file';
      return [...byPath.keys()].some((file) => file.startsWith(whole + sep)) ? 'folder' : undefined;
    },
    read(path): Buffer {
      const text = byPath.get(resolve(path));
      if (text !== undefined) return Buffer.from(text);
      throw new Failure(
        `${path} is not among the files that the option carries`,
        'Add it under "files", or give all the options again, with --reset-options.',
      );
    },
  };
}

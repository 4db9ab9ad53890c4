import type { KubeObject } from './object.ts';
import { objectsIn, readStream, writeStream, type Part } from './stream.ts';

/** Manifests on their way to Helm, as text and as objects. */
export interface Manifests {
  readonly output: readonly string[];
  /** The objects of the output. */
  readonly objects: readonly KubeObject[];
  /** Every document with its edits, in the output's order. Those that have left the output are among them. */
  readonly parts: readonly Part[];
}

/** `name` is what messages call the text. */
export function readManifests(text: string, name: string): Manifests {
  const parts = readStream(text, name);
  return { output: [text], objects: objectsIn(parts), parts };
}

/** The same manifests, with the edits that their objects have had since the text was written. */
export function rewritten<T extends Manifests>(manifests: T): T {
  return { ...manifests, output: writeStream(manifests.parts) };
}

// One input in the other forms that people send.
import { objectsIn, readStream } from '../../src/manifest/stream.ts';
import { BINARY } from '../support/paths.ts';

export const OURS = [BINARY, '--namespace=team-a'];

export function repeat(times: number, make: (index: number) => string): string {
  return Array.from({ length: times }, (_, index) => make(index)).join('');
}

/** Each object as one line of JSON. */
export function jsonObjectsOf(text: string): string[] {
  const asNumber = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? Number(value) : value);
  return objectsIn(readStream(text, 'the input')).map((object) => JSON.stringify(object.get([]), asNumber));
}

export function asDocuments(objects: readonly string[]): string {
  return objects.map((object) => `---\n${object}\n`).join('');
}

export function asList(objects: readonly string[]): string {
  return `{"apiVersion":"v1","kind":"List","items":[${objects.join(',')}]}\n`;
}

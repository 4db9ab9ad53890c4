import { chmodSync } from 'node:fs';
import { replaceFile, withFiles } from './files.ts';

export function replaceExecutable(path: string, text: string): void {
  replaceFile(path, text);
  withFiles(`write ${path}`, () => chmodSync(path, 0o755));
}

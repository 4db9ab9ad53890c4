import { existsSync, statSync } from 'node:fs';

/** Whether what one process has read at this path is gone for the next, or is another file there. */
export function isReadOnce(path: string): boolean {
  return /^\/(?:dev\/(?:fd\/|stdin)|proc\/self\/)/.test(path) || (existsSync(path) && statSync(path).isFIFO());
}

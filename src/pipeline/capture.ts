// To see a second render, the filter runs Helm's command again as a dry run. That Helm starts us too, and then we only
// hand over what we are given.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { kindOfPath, replaceFile } from '../system/files.ts';
import type { Invocation } from './invocation.ts';

/** It names a private folder, in which an empty file waits for the input. */
export const CAPTURE_FOLDER = 'HELM_FIXUP_CAPTURE';

/** A script may run us twice in a row, and then only the run with the same arguments is meant. */
export function captureName({ flags }: Invocation): string {
  return createHash('sha256')
    .update(JSON.stringify([flags.given, flags.control]))
    .digest('hex');
}

export function isInSecondRender({ world }: Invocation): boolean {
  return world.env[CAPTURE_FOLDER] !== undefined;
}

/** Gives whether this run was only to hand over its input. It prints no object, so that no fault of the chart stops Helm. */
export function handOverInput(invocation: Invocation): boolean {
  const folder = invocation.world.env[CAPTURE_FOLDER];
  const file = folder && join(folder, captureName(invocation));
  if (!file || kindOfPath(file) !== 'file') return false;
  replaceFile(file, invocation.readStdin().toString());
  invocation.print('#\n');
  return true;
}

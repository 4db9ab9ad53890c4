import { realPath } from './files.ts';

/** The file that is this program: the standalone binary, or a script that Node runs. */
export function ownProgram(): { path: string; isBinary: boolean } {
  // In the standalone binary, the script is the executable itself.
  const script = process.argv[1] ?? process.execPath;
  const isBinary = script === process.argv0 || script === process.execPath;
  return { path: isBinary ? process.execPath : realPath(script), isBinary };
}

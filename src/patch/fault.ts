import type { Path } from '../findings/path.ts';

/** A patch that does not fit an object. The caller knows where both came from, and makes a Failure of it. */
export class PatchFault extends Error {
  constructor(
    message: string,
    readonly remedy: string,
    readonly inPatch: Path,
    /** As far as the path exists. */
    readonly inObject: Path,
  ) {
    super(message);
  }
}

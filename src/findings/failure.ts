import type { Finding, Subject } from './finding.ts';
import type { Path } from './path.ts';

/** Where a failure was found. `location` is a template and line, ready to print. */
export interface Site {
  readonly subject?: Subject;
  readonly source?: string;
  readonly path?: Path;
  readonly location?: string;
}

/** A fault in the input, the cluster or another program. It is printed without a stack. */
export class Failure extends Error {
  readonly exitCode: number = 1;
  /** The fix or step that it stopped. */
  step: string | undefined;
  /** What a transform had found by then, and so could not return. */
  earlier: readonly Finding[] = [];

  constructor(
    message: string,
    readonly remedy: string,
    readonly site: Site = {},
  ) {
    super(message);
  }
}

/** A fault in how we were called. */
export class UsageFailure extends Failure {
  override readonly exitCode: number = 2;
}

/** The remedy where Helm or the API server has said what is wrong. */
export const TRY_AGAIN = 'Correct that, then run the same command again.';

/** The message of anything thrown. */
export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

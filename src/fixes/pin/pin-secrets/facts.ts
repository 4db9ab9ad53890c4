import type { KubeObject } from '../../../manifest/object.ts';
import type { ChartInput, PinFacts } from '../pin.ts';

/** What the release was before this run. */
export interface PastFacts extends PinFacts {
  /** The objects and hooks of each revision that may be live. Undefined under Argo CD. */
  readonly revisions: readonly (readonly KubeObject[])[] | undefined;
  /** What each of them was made from. */
  readonly storedCharts: readonly ChartInput[];
}

/** One more render of the same command, after the same fixes. */
export interface OtherRender {
  readonly objects: readonly KubeObject[];
  /** The hooks that the host does not let us edit. */
  readonly unseenHooks: readonly KubeObject[];
}

export interface DrawFacts extends PastFacts {
  /** Empty where the host cannot render again. */
  readonly others: readonly OtherRender[];
  readonly chart?: ChartInput;
  /** In milliseconds since 1970. */
  readonly now: number;
}

import { isInSecret, type Place } from '../../../secrets/places.ts';
import type { OldText } from './earlier.ts';

/** A place that differs between renders. The rules edit its samples until they agree, and the first is the result. */
export class Spot {
  readonly isInSecret: boolean;
  /** The drawn parts that have no old value. */
  readonly newDraws: string[] = [];
  /** It holds a value that was set by hand. */
  holdsPrivate = false;
  /** It holds a certificate that is due, whose old value is no loss. */
  isRenewed = false;

  constructor(
    readonly place: Place,
    public samples: readonly string[],
    public old: OldText | undefined,
  ) {
    this.isInSecret = isInSecret(place);
  }

  get text(): string {
    return this.samples[0] ?? '';
  }

  get isSettled(): boolean {
    return isSame(this.samples);
  }

  /** Its old text stays, whatever the chart draws now. */
  get isHeld(): boolean {
    return this.old !== undefined && (this.old.isByHand || this.old.isPinned);
  }

  settle(text: string): void {
    this.samples = this.samples.map(() => text);
  }
}

export function isSame(samples: readonly string[]): boolean {
  return samples.every((sample) => sample === samples[0]);
}

/** From a list for each render to a list for each position. Undefined where the lists differ in length. */
export function byPosition<T>(lists: readonly (readonly T[])[]): T[][] | undefined {
  const [first = []] = lists;
  if (lists.some(({ length }) => length !== first.length)) return undefined;
  return first.map((_, position) => lists.flatMap((list) => list.slice(position, position + 1)));
}

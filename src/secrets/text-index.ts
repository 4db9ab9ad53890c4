/** Texts are filed by this many of their first characters, so none may be shorter. */
export const MIN_INDEXED_LENGTH = 3;

export interface Match<T> {
  readonly index: number;
  readonly text: string;
  readonly value: T;
}

/** Searches a text for many others at once, so that a stream of many Secrets stays linear. */
export class TextIndex<T> {
  private readonly values = new Map<string, T>();
  /** The longest first. */
  private readonly lengthsByStart = new Map<string, number[]>();

  /** The first value of a text stays. */
  add(text: string, value: T): void {
    if (text.length < MIN_INDEXED_LENGTH || this.values.has(text)) return;
    this.values.set(text, value);
    const start = text.slice(0, MIN_INDEXED_LENGTH);
    const lengths = new Set([...(this.lengthsByStart.get(start) ?? []), text.length]);
    this.lengthsByStart.set(
      start,
      [...lengths].sort((one, other) => other - one),
    );
  }

  /** The longest match at each position, from the left. Matches may overlap. */
  *matchesIn(whole: string): Generator<Match<T>> {
    for (let index = 0; this.values.size > 0 && index < whole.length; index++) {
      for (const length of this.lengthsByStart.get(whole.slice(index, index + MIN_INDEXED_LENGTH)) ?? []) {
        const text = whole.slice(index, index + length);
        const value = this.values.get(text);
        if (value === undefined) continue;
        yield { index, text, value };
        break;
      }
    }
  }
}

/** A shorter value, such as a port or `admin`, turns up in other text by chance. */
const MIN_LENGTH = 6;
/** This much of a value tells a copy. */
const MAX_LENGTH = 64;

/** Searches a text for many values at once, so that a stream of many Secrets stays linear. */
export class SecretValues {
  private readonly values = new Set<string>();
  private readonly lengthsByStart = new Map<string, Set<number>>();

  add(whole: string): void {
    const value = whole.trim().slice(0, MAX_LENGTH);
    if (value.length < MIN_LENGTH) return;
    this.values.add(value);
    const start = value.slice(0, MIN_LENGTH);
    this.lengthsByStart.set(start, (this.lengthsByStart.get(start) ?? new Set<number>()).add(value.length));
  }

  occurIn(text: string): boolean {
    for (let at = 0; this.values.size > 0 && at + MIN_LENGTH <= text.length; at++) {
      for (const length of this.lengthsByStart.get(text.slice(at, at + MIN_LENGTH)) ?? []) {
        if (this.values.has(text.slice(at, at + length))) return true;
      }
    }
    return false;
  }
}

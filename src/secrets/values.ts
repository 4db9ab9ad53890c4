// The values that no output may show, and the search for them in other text.
import { BASE64_RUN, fromBytes, layersOf, REVERSIBLE_ENCODINGS, toBytes } from './encodings.ts';
import { passwordsIn } from './passwords.ts';
import { TextIndex } from './text-index.ts';

export const HIDDEN = '(hidden)';

/** A shorter value, such as a port or `admin`, turns up in other text by chance. */
const MIN_LENGTH = 6;
/** The same for a key that is called a password. */
const MIN_PASSWORD_LENGTH = 4;
/** This much of a value tells a copy, though the rest was cut off or edited. */
const TELLING_LENGTH = 64;

export class SecretValues {
  private readonly index = new TextIndex<true>();

  /** `names` are those of the objects, which every output shows. What they tell is no secret. */
  constructor(private readonly names = '') {}

  /** Takes the bytes of a value, and with them each password that stands inside it. */
  add(bytes: string, key = ''): void {
    const values = layersOf(bytes).flatMap((layer) => [layer, layer.trim(), ...passwordsIn(layer)]);
    const least = /pass|pwd/i.test(key) ? MIN_PASSWORD_LENGTH : MIN_LENGTH;
    for (const value of new Set(values)) {
      if (value.trim().length < least || this.names.includes(value.trim())) continue;
      for (const spelling of new Set(REVERSIBLE_ENCODINGS.map(({ encode }) => encode(value)))) {
        this.index.add(spelling, true);
        this.index.add(spelling.slice(0, TELLING_LENGTH), true);
      }
    }
  }

  occurIn(text: string): boolean {
    return this.occurInBytes(toBytes(text));
  }

  hiddenIn(text: string): string {
    const bytes = toBytes(text);
    let [shown, done] = ['', 0];
    for (const match of this.index.matchesIn(bytes)) {
      if (match.index >= done) shown += bytes.slice(done, match.index) + HIDDEN;
      done = Math.max(done, match.index + match.text.length);
    }
    const result = (shown + bytes.slice(done)).replace(BASE64_RUN, (run) => (this.occurInBytes(run) ? HIDDEN : run));
    return result === bytes ? text : fromBytes(result);
  }

  private occurInBytes(bytes: string): boolean {
    return layersOf(bytes).some((layer) => !this.index.matchesIn(layer).next().done);
  }
}

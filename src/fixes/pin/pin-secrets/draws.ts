// The drawn values that are known so far, each with the value that takes its place in every render.
import { intersection, uniq } from 'lodash-es';
import {
  editLayers,
  layersOf,
  ONE_WAY_ENCODINGS,
  PERCENT,
  PLAIN,
  QUOTED,
  REVERSIBLE_ENCODINGS,
  type Encoding,
} from '../../../secrets/encodings.ts';
import type { Place } from '../../../secrets/places.ts';
import { TextIndex } from '../../../secrets/text-index.ts';

export interface Draw {
  /** Its text in each render. */
  readonly samples: readonly string[];
  /** The old value, or else the first render's. */
  readonly value: string;
  /** It was set by hand, and so is copied nowhere outside Secrets. */
  readonly isPrivate: boolean;
  readonly origin: Place;
}

interface Spelling {
  readonly draw: Draw;
  readonly encoding: Encoding;
}

/** Gives the text for a draw, from what stands before it on its line and the letter after it. */
type Spell = (spelling: Spelling, before: string, after: string) => string;

/** A shorter part of a draw is found in another by chance. */
const MIN_CUT = 4;

export function isKept({ samples, value }: Draw): boolean {
  return value !== samples[0];
}

export class Draws {
  readonly all: Draw[] = [];
  private readonly indexes: TextIndex<Spelling[]>[] = [];
  private readonly spellings: Map<string, Spelling[]>[] = [];

  /** The first value of a draw stays. */
  add(draw: Draw): void {
    if (this.isKnown(draw.samples)) return;
    this.all.push(draw);
    for (const encoding of [...REVERSIBLE_ENCODINGS, ...ONE_WAY_ENCODINGS]) {
      const spelling = { draw, encoding };
      for (const [render, sample] of draw.samples.entries()) {
        const [text, known] = [encoding.encode(sample), (this.spellings[render] ??= new Map<string, Spelling[]>())];
        const same = known.get(text) ?? [];
        known.set(text, same);
        same.push(spelling);
        (this.indexes[render] ??= new TextIndex()).add(text, same);
      }
    }
  }

  /** The draws that stand in the text of one render. */
  foundIn(text: string, render: number): Draw[] {
    return uniq(this.spellingsIn(text, render).map(({ draw }) => draw));
  }

  /** Replaces the draws that each sample has, since a short one stands in a single sample by chance. */
  put(samples: readonly string[], accepts: (draw: Draw) => boolean, old = ''): { samples: string[]; used: Draw[] } {
    const inAll = intersection(...samples.map((sample, render) => this.spellingsIn(sample, render)));
    const chosen = new Set(inAll.filter(({ draw }) => accepts(draw)));
    const spell: Spell = (spelling, before, after) => valueAt(spelling, before, after, old);
    return {
      samples: samples.map((sample, render) => this.replaced(sample, render, (each) => chosen.has(each), spell)),
      used: uniq([...chosen].map(({ draw }) => draw)),
    };
  }

  /** For text of the first render that has no second sample. */
  replacedIn(text: string, valueOf: (draw: Draw) => string | undefined): string {
    const spell: Spell = (spelling, before, after) =>
      valueAt({ ...spelling, draw: { ...spelling.draw, value: valueOf(spelling.draw) ?? '' } }, before, after);
    return this.replaced(text, 0, ({ draw }) => valueOf(draw) !== undefined, spell);
  }

  /** What `trunc` or `substr` makes of a value that stays, where the part is that of its draw. */
  cutOf(part: readonly string[]): Omit<Draw, 'origin'> | undefined {
    const [first = ''] = part;
    if (first.length < MIN_CUT) return undefined;
    for (const { samples, value, isPrivate } of this.all) {
      const start = samples[0]?.indexOf(first) ?? -1;
      const cut = (text: string): string => text.slice(start, start + first.length);
      const isCut = start >= 0 && samples.every((sample, render) => cut(sample) === part[render]);
      if (isCut) return { samples: part, value: cut(value), isPrivate };
    }
    return undefined;
  }

  private isKnown(samples: readonly string[]): boolean {
    return intersection(...samples.map((sample, render) => this.spellings[render]?.get(sample) ?? [])).some(
      ({ encoding }) => encoding === PLAIN,
    );
  }

  private spellingsIn(text: string, render: number): Spelling[] {
    const matches = layersOf(text).flatMap((layer) => [...(this.indexes[render]?.matchesIn(layer) ?? [])]);
    return matches.flatMap(({ value }) => value);
  }

  private replaced(text: string, render: number, accepts: (each: Spelling) => boolean, spell: Spell): string {
    return editLayers(text, (layer) => {
      let [result, done] = ['', 0];
      for (const { index, text: found, value } of this.indexes[render]?.matchesIn(layer) ?? []) {
        const spelling = value.find(accepts);
        if (index < done || !spelling) continue;
        const before = layer.slice(layer.lastIndexOf('\n', index) + 1, index);
        result += layer.slice(done, index) + spell(spelling, before, layer.charAt(index + found.length));
        done = index + found.length;
      }
      return result + layer.slice(done);
    });
  }
}

/** A draw of letters does not show whether the chart escapes it, but the value that stays may need that. */
function valueAt({ draw, encoding }: Spelling, before: string, after: string, old = ''): string {
  const { samples, value } = draw;
  if (encoding !== PLAIN || !isKept(draw)) return encoding.encode(value);
  const isInUrl = after === '@' && /:\/\/[^\s/:@]*:$/.test(before.slice(-300));
  const escape = isInUrl ? PERCENT : after === '"' && before.endsWith('"') ? QUOTED : PLAIN;
  const isUnescaped = samples.some((sample) => sample !== escape.encode(sample)) || old.includes(value);
  return isUnescaped ? value : escape.encode(value);
}

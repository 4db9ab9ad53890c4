// The drawn values that are known so far, each with the value that takes its place in every render.
import { intersection, uniq } from 'lodash-es';
import {
  editLayers,
  layersOf,
  ONE_WAY_ENCODINGS,
  PLAIN,
  REVERSIBLE_ENCODINGS,
  type Encoding,
} from '../../../secrets/encodings.ts';
import type { Place } from '../../../secrets/places.ts';
import { TextIndex } from '../../../secrets/text-index.ts';
import { spellingOf, type Setting } from './spelling.ts';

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
  /** In each render. */
  readonly texts: readonly string[];
}

/** Gives the text for a draw that may stand there in each of these encodings. */
type Spell = (draw: Draw, encodings: readonly Encoding[], setting: Omit<Setting, 'old'>) => string;

export interface Replaced {
  readonly samples: string[];
  readonly used: Draw[];
  /** Those whose value may need an escape here that nothing tells. */
  readonly unsure: Draw[];
}

const ENCODINGS = [...REVERSIBLE_ENCODINGS, ...ONE_WAY_ENCODINGS];
const CONTEXT_LENGTH = 300;

/** A shorter part of a draw is found in another by chance. */
const MIN_CUT = 4;

export function isKept({ samples, value }: Draw): boolean {
  return value !== samples[0];
}

export class Draws {
  readonly all: Draw[] = [];
  private readonly spelt: Spelling[] = [];
  private readonly indexes: TextIndex<Spelling[]>[] = [];
  private readonly spellings: Map<string, Spelling[]>[] = [];

  /** The first value of a draw stays. */
  add(draw: Draw): void {
    if (this.isKnown(draw.samples)) return;
    this.all.push(draw);
    for (const encoding of ENCODINGS) {
      const spelling = { draw, encoding, texts: draw.samples.map(encoding.encode) };
      this.spelt.push(spelling);
      for (const [render, text] of spelling.texts.entries()) {
        const known = (this.spellings[render] ??= new Map<string, Spelling[]>());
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
  put(samples: readonly string[], accepts: (draw: Draw) => boolean, old = ''): Replaced {
    const inAll = intersection(...samples.map((sample, render) => this.spellingsIn(sample, render)));
    const chosen = new Set(inAll.filter(({ draw }) => accepts(draw)));
    const unsure = new Set<Draw>();
    const oldLayers = layersOf(old).join('\0');
    const spell: Spell = (draw, encodings, setting) => {
      const text = spellingOf(draw.value, isKept(draw) ? encodings : encodings.slice(0, 1), {
        ...setting,
        old: oldLayers,
      });
      if (text === undefined) unsure.add(draw);
      return text ?? draw.value;
    };
    return {
      samples: samples.map((sample, render) => this.replaced(sample, render, (each) => chosen.has(each), spell)),
      used: uniq([...chosen].map(({ draw }) => draw)),
      unsure: [...unsure],
    };
  }

  /** For text of the first render that has no second sample. */
  replacedIn(text: string, valueOf: (draw: Draw) => string | undefined): string {
    const spell: Spell = (draw, encodings, setting) => {
      const value = valueOf(draw) ?? '';
      return spellingOf(value, encodings, { ...setting, old: '' }) ?? value;
    };
    return this.replaced(text, 0, ({ draw }) => valueOf(draw) !== undefined, spell);
  }

  /** Makes a word known, if in each render it is what `trunc` or `substr` leaves of a known draw or of its digest. */
  addCut(word: readonly string[]): void {
    const [first = ''] = word;
    if (first.length < MIN_CUT) return;
    for (const { draw, encoding, texts } of this.spelt) {
      const start = texts[0]?.indexOf(first) ?? -1;
      const cut = (text: string): string => text.slice(start, start + first.length);
      if (start < 0 || texts.some((text, render) => cut(text) !== word[render])) continue;
      return this.add({ ...draw, samples: word, value: cut(encoding.encode(draw.value)) });
    }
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
        const accepted = value.filter(accepts);
        const draw = accepted[0]?.draw;
        if (index < done || !draw) continue;
        const encodings = accepted.filter((each) => each.draw === draw).map(({ encoding }) => encoding);
        const before = layer.slice(Math.max(0, index - CONTEXT_LENGTH), index);
        const after = layer.slice(index + found.length, index + found.length + CONTEXT_LENGTH);
        result += layer.slice(done, index) + spell(draw, encodings, { before, after });
        done = index + found.length;
      }
      return result + layer.slice(done);
    });
  }
}

// Which item of an old list became which item of a new one. A wrong guess costs comments and spelling, never data.
import { sortedIndex } from 'lodash-es';
import { isFields, type Value } from '../value.ts';

/** Keys whose value tells an item from its neighbours, best first. */
const IDENTITY_KEYS = ['name', 'id', 'key'];
/** A field that more items share says little, and following it to all of them would be quadratic. */
const MOST_SHARING = 8;

/** For each wanted item, the index of the old item that it came from, or undefined. */
export function matchItems(old: readonly Value[], wanted: readonly Value[]): (number | undefined)[] {
  const matching = new Matching(old, wanted);
  matching.byLabel(fingerprint);
  for (const key of IDENTITY_KEYS) matching.byLabel((item) => identityOf(item, key));
  matching.bySimilarity();
  matching.byPosition();
  return matching.sources;
}

class Matching {
  readonly sources: (number | undefined)[];
  private readonly free: Map<number, Value>;
  private readonly open: Map<number, Value>;

  constructor(old: readonly Value[], wanted: readonly Value[]) {
    this.sources = wanted.map(() => undefined);
    this.free = new Map(old.entries());
    this.open = new Map(wanted.entries());
  }

  private pair(index: number, source: number | undefined): void {
    if (source === undefined) return;
    this.sources[index] = source;
    this.open.delete(index);
    this.free.delete(source);
  }

  /** The free items that have each label, the last first. */
  private indexBy(labelsOf: (item: Value) => readonly string[]): Map<string, number[]> {
    const index = new Map<string, number[]>();
    for (const [source, item] of [...this.free].reverse()) {
      for (const label of labelsOf(item)) {
        if (!index.get(label)?.push(source)) index.set(label, [source]);
      }
    }
    return index;
  }

  byLabel(labelOf: (item: Value) => string | undefined): void {
    const index = this.indexBy((item) => [labelOf(item) ?? []].flat());
    for (const [at, item] of this.open) this.pair(at, index.get(labelOf(item) ?? '')?.pop());
  }

  /** Pairs items that share at least half of their parts. */
  bySimilarity(): void {
    const index = this.indexBy(partsOf);
    for (const [at, item] of this.open) {
      const parts = partsOf(item);
      const votes = new Map<number, number>();
      for (const part of parts) {
        const sharing = index.get(part) ?? [];
        if (sharing.length > MOST_SHARING) continue;
        for (const source of sharing) if (this.free.has(source)) votes.set(source, (votes.get(source) ?? 0) + 1);
      }
      const [source, shared = 0] = [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0] ?? [];
      if (2 * shared >= parts.length) this.pair(at, source);
    }
  }

  /** An item that is left is taken for the one that stood in its place. */
  byPosition(): void {
    for (const at of this.open.keys()) {
      const source = (this.sources[at - 1] ?? at - 1) + 1;
      if (this.free.has(source)) this.pair(at, source);
    }
  }
}

function identityOf(item: Value, key: string): string | undefined {
  const value = isFields(item) ? item[key] : undefined;
  return value === undefined ? undefined : fingerprint(value);
}

function partsOf(item: Value): string[] {
  if (Array.isArray(item)) return [...new Set(item.map(fingerprint))];
  return isFields(item)
    ? Object.entries(item).map(([key, value]) => `${JSON.stringify(key)}:${fingerprint(value)}`)
    : [];
}

/** Equal for equal values, and never empty. */
function fingerprint(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`;
  if (isFields(value)) return `{${partsOf(value).sort().join()}}`;
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

/** The most sources that are in rising order already. Their items stay where they are, and the others move. */
export function itemsInOrder(sources: readonly (number | undefined)[]): Set<number> {
  /** For each length, the least source that ends a rising run of it. */
  const ends: number[] = [];
  const previous = new Map<number, number | undefined>();
  for (const source of sources) {
    if (source === undefined) continue;
    const length = sortedIndex(ends, source);
    previous.set(source, ends[length - 1]);
    ends[length] = source;
  }
  const run = new Set<number>();
  for (let source = ends.at(-1); source !== undefined; source = previous.get(source)) run.add(source);
  return run;
}

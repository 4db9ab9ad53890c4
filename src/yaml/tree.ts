import type { Path } from '../findings/path.ts';

/** The text of one document, with every line break that Go knows as LF or CRLF, and a final one. */
export interface Source {
  readonly text: string;
  /** Each key is the text that it spells. Otherwise it is what Kubernetes makes of that. */
  readonly keepsKeys?: boolean;
  /** Refuses the document, naming the line at this offset. */
  fail(offset: number, problem: string, remedy?: string): never;
  /** Counts keys and list items, from this offset on, against the limit of the stream. */
  hold(entries: number, offset: number): void;
}

export type Node = Scalar | Collection;

export interface Scalar {
  readonly type: 'scalar';
  readonly style: 'plain' | 'single' | 'double' | 'block';
  /** As written, quotes or block header included. */
  readonly spelling: string;
  readonly tag?: string;
  /** Absent on a scalar that we made. `indent` is the column of the collection that holds it. */
  readonly origin?: { readonly source: Source; readonly start: number; readonly end: number; readonly indent: number };
  /** An alias or a merge supplies it, so its text is not its own. */
  readonly isEcho?: boolean;
  decoded?: string;
}

/** Where an entry stands in the source. */
export interface TextPlace {
  /** The key or the dash. */
  readonly start: number;
  readonly keyEnd: number;
  /** Just past the colon or the dash; -1 where there is none. */
  readonly indicatorEnd: number;
  /** The value, or its anchor or tag. */
  readonly valueStart: number;
  readonly end: number;
  /** The value is neither a block collection nor a block scalar. */
  readonly inline: boolean;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The comments that came along with a copied or moved entry. Lines are indented as if the entry stood at column 0. */
export interface Comments {
  readonly above: readonly string[];
  /** With the space before it; empty where there is none. */
  readonly beside: string;
  readonly below: readonly string[];
}

/** A key and its value, or a list item. Edits are marks on entries, which `splice.ts` turns into text. */
export interface Entry {
  key: string;
  value: Node;
  /** Absent on an entry that we added, or that a merge supplies. */
  readonly place?: TextPlace;
  change?: 'respelt' | 'replaced' | 'removed';
  renamed?: boolean;
  comments?: Comments;
  /** On an entry that moved away: the text that went with it, comments included. */
  vacated?: Span;
  /** Something at or below this entry was edited. */
  touched?: boolean;
  /** The node that an alias names. `value` is a copy of it, so neither sees the other's edits. */
  readonly anchor?: Node;
  /** `merge` is a `<<` entry; the entries it supplies follow it as `inherited`. */
  role?: 'merge' | 'inherited';
  /** An earlier entry with the same key, which this one overrides. */
  shadows?: Entry;
}

export class Collection {
  /** Entries as written and added, removed ones included. Undefined until something asks for them. */
  loaded: Entry[] | undefined;
  /** Reads the entries afresh at each call. */
  readonly load: (() => Entry[]) | undefined;
  /** On a copy: the text in the source that is written for it. */
  span: Span | undefined;
  private cachedFields: Map<string, Entry> | undefined;
  private cachedItems: Entry[] | undefined;

  constructor(
    readonly type: 'map' | 'list',
    /** `braceless` is the one-pair map in `[a: b]`; `made` is not in the source at all. */
    readonly style: 'block' | 'flow' | 'braceless' | 'made',
    entries: Entry[] | (() => Entry[]),
  ) {
    if (Array.isArray(entries)) this.loaded = entries;
    else this.load = entries;
  }

  get entries(): Entry[] {
    return (this.loaded ??= this.load?.() ?? []);
  }

  /** A map as Go reads it: of two entries with one key, the later counts. */
  get fields(): Map<string, Entry> {
    if (this.cachedFields) return this.cachedFields;
    const fields = new Map<string, Entry>();
    const { entries } = this;
    for (let at = 0, entry = entries[0]; entry; entry = entries[++at]) {
      if (entry.role === 'merge' || entry.change === 'removed') continue;
      entry.shadows = fields.get(entry.key);
      fields.set(entry.key, entry);
    }
    return (this.cachedFields = fields);
  }

  get items(): Entry[] {
    return (this.cachedItems ??= this.entries.filter((entry) => entry.change !== 'removed'));
  }

  child(step: string | number): Entry | undefined {
    if (this.type === 'map') return typeof step === 'string' ? this.fields.get(step) : undefined;
    return typeof step === 'number' ? this.items[step] : undefined;
  }

  children(): Iterable<[string | number, Entry]> {
    return this.type === 'map' ? this.fields.entries() : this.items.entries();
  }

  add(entry: Entry): void {
    this.entries.push(entry);
    this.cachedFields?.set(entry.key, entry);
    this.cachedItems?.push(entry);
  }

  /** Puts an item before the one at this index, or last. */
  insert(index: number, entry: Entry): void {
    const next = this.items[index];
    if (!next) return this.add(entry);
    this.entries.splice(this.entries.indexOf(next, index), 0, entry);
    this.items.splice(index, 0, entry);
  }

  /** Takes the entry out, and any that it overrode, since those would count again. */
  remove(entry: Entry): void {
    for (let gone: Entry | undefined = entry; gone; gone = gone.shadows) gone.change = 'removed';
    this.cachedFields?.delete(entry.key);
    this.cachedItems?.splice(this.cachedItems.lastIndexOf(entry), 1);
  }

  /** To be called after changing keys or roles directly. */
  reindex(): void {
    this.cachedFields = this.cachedItems = undefined;
  }
}

export type PlacedInText = Entry & { readonly place: TextPlace };

export function isPlaced(entry: Entry): entry is PlacedInText {
  return entry.place !== undefined;
}

export function stays(entry: Entry): entry is PlacedInText {
  return isPlaced(entry) && entry.change !== 'removed';
}

/** A node with its edits so far, which later edits of the first do not reach. What was not read yet stays unread. */
export function duplicate<Kind extends Node>(node: Kind, twins = new Map<Node, Node>()): Kind {
  if (node.type === 'scalar') return node;
  const entries = node.loaded?.map((entry) => ({
    ...entry,
    value: duplicate(entry.value, twins),
    anchor: entry.anchor && (twins.get(entry.anchor) ?? entry.anchor),
  }));
  const twin = new Collection(node.type, node.style, entries ?? node.load ?? []);
  twin.span = node.span;
  twins.set(node, twin);
  return twin as Kind;
}

/** Every read comes through here. A run ends before V8 optimises it, and until then `for of` allocates at each step. */
export function entryAt(root: Node, path: Path): Entry | undefined {
  let node = root;
  let entry: Entry | undefined;
  for (let depth = 0, step = path[0]; step !== undefined; step = path[++depth]) {
    entry = node.type === 'scalar' ? undefined : node.child(step);
    if (!entry) return undefined;
    node = entry.value;
  }
  return entry;
}

export function nodeAt(root: Node, path: Path): Node | undefined {
  return path.length === 0 ? root : entryAt(root, path)?.value;
}

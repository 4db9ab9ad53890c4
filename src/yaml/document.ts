import { Failure, type Site } from '../findings/failure.ts';
import { splice } from './edit/splice.ts';
import { MAX_ENTRIES, SPLIT_IT, TOO_MANY } from './limits.ts';
import { flowDocument } from './read/flow.ts';
import { outlineOf } from './read/outline.ts';
import { parseSlice } from './read/parse.ts';
import { collectionOver } from './read/slices.ts';
import { scalarOf } from './scalar.ts';
import { duplicate, type Entry, type Node, type Source } from './tree.ts';
import { readsAs, valueOf } from './value.ts';

/** Line breaks to Go but not to `yaml`. Each is one character, so a view with LF in its place keeps every offset. */
const GO_BREAKS = /\r(?!\n)|[\x85\u2028\u2029]/g;
export const RARE_BREAKS = ['\r', '\x85', '\u2028', '\u2029'];
const DOCUMENT_MARKERS = ['...', '---'];
/** Escapes that can spell a word which a search of the text would miss. */
const HIDING_ESCAPE = /\\[xuU/\r\n]/;

/** How messages speak of the documents of a stream that a program made from other files. */
export interface Provenance {
  /** What to do about broken YAML. */
  readonly remedy: string;
  /** The file that a document was made from, and the offset in its body at which that file's first line stands. */
  originOf(document: Document): { readonly file: string | undefined; readonly start: number };
}

/** Where a document stands in its stream. */
export interface Position {
  /** What messages call the stream. */
  readonly input: string;
  readonly previous: Document | undefined;
  readonly provenance?: Provenance;
  readonly keepsKeys?: boolean;
  /** What the documents of the stream have read, all together. */
  readonly held: { entries: number };
}

export class Document {
  edited = false;
  /** The file that it was made from, once its reader knows. */
  source: string | undefined;
  /** Where the text starts that Go does not read, because it comes after the end of the object. */
  ignoredFrom: number | undefined;
  /** Whether its outline was not certain. Only then can it hold anchors, aliases, tags and merges. */
  parsedWhole = false;
  /** Whether an edit took some of its text to another place. */
  rearranged = false;
  readonly view: Source;
  private tree: Node | undefined;

  constructor(
    readonly position: Position,
    /** The `---` before it, and any byte order mark. */
    readonly separator: string,
    readonly body: string,
    /** It is known to have no line break but LF, and no line that starts with a document marker. */
    private readonly isSimple = false,
  ) {
    // A search for one letter is several times as fast as a pattern.
    const text =
      !isSimple && RARE_BREAKS.some((letter) => body.includes(letter)) ? body.replace(GO_BREAKS, '\n') : body;
    this.view = {
      text: text.endsWith('\n') ? text : `${text}\n`,
      keepsKeys: position.keepsKeys,
      fail: (at, problem, remedy = position.provenance?.remedy ?? 'Correct the YAML.'): never => {
        throw new Failure(problem, remedy, this.site(at));
      },
      hold: (entries, at): void => {
        if ((position.held.entries += entries) > MAX_ENTRIES) this.view.fail(at, TOO_MANY, SPLIT_IT);
      },
    };
  }

  get root(): Node {
    return (this.tree ??= this.read());
  }

  private read(): Node {
    const marker = this.isSimple
      ? this.view.text.length
      : Math.min(...DOCUMENT_MARKERS.map((each) => lineWith(each, this.view.text)));
    const source = this.isSimple ? this.view : { ...this.view, text: this.view.text.slice(0, marker) };
    const inBrackets = flowDocument(source);
    const outline = inBrackets ? undefined : outlineOf(source);
    const end = outline?.end ?? marker;
    const ignored = this.view.text.slice(end).search(/^(?!\.\.\.\s)[ \t]*[^\s#]/m);
    if (ignored !== -1) this.ignoredFrom = end + ignored;
    if (inBrackets) return inBrackets;
    this.parsedWhole = !outline;
    if (!outline) return parseSlice(source, 0, marker);
    return outline.rows.length > 0 ? collectionOver(source, outline.rows, 0, outline.rows.length) : scalarOf(null);
  }

  /** The document with its edits so far. Neither sees the other's later edits. */
  clone(): Document {
    const { root, edited, source, ignoredFrom, parsedWhole, rearranged } = this;
    const state = { tree: duplicate(root), edited, source, ignoredFrom, parsedWhole, rearranged };
    return Object.assign(new Document(this.position, this.separator, this.body), state);
  }

  /** False only when no key or string in the entry can hold any of the words. */
  mayMention(entry: Entry | undefined, words: readonly string[]): boolean {
    if (this.parsedWhole || (entry ? entry.touched : this.edited)) return true;
    const text = entry ? entry.place && this.view.text.slice(entry.place.start, entry.place.end) : this.view.text;
    return text === undefined || words.some((word) => text.includes(word)) || HIDING_ESCAPE.test(text);
  }

  /** Go keeps U+2028 and U+2029 in a string that they break, and our view does not. Such text must not be rewritten. */
  assertExact(start = 0, end = this.body.length): void {
    const at = this.body.slice(start, end).search(/[\u2028\u2029]/);
    if (at !== -1) this.view.fail(start + at, 'a value that must be rewritten holds a raw U+2028 or U+2029');
  }

  /** The body with its edits. */
  render(): string {
    return this.renderPieces().join('');
  }

  renderPieces(): string[] {
    const { root } = this;
    if (!this.edited || root.type === 'scalar') return [this.body];
    const pieces = splice(this.body, this.view.text, root);
    if (this.parsedWhole || this.rearranged) this.assertReadsBack(pieces.join(''));
    return pieces;
  }

  /** Some YAML is so rare that no splice fits it, such as an alias as a key. */
  private assertReadsBack(body: string): void {
    let same = false;
    try {
      same = readsAs(new Document(this.position, '', body).root, valueOf(this.root));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
    if (!same)
      this.view.fail(this.view.text.search(/^[^#\n]/m), 'this object is written in YAML that cannot be edited safely');
  }

  /** For messages only: it counts the lines of the whole input. */
  site(at: number): Site {
    const { input, provenance } = this.position;
    const { file: source, start = 0 } = provenance?.originOf(this) ?? {};
    let inputLine = lineNumber(this.separator + this.body, this.separator.length + at);
    for (let before = this.position.previous; before; before = before.position.previous) {
      inputLine += lineNumber(before.separator + before.body, Infinity) - 1;
    }
    if (source === undefined || source === input) return { source, location: `${input}:${inputLine}` };
    const line = lineNumber(this.body.slice(start), at - start);
    return { source, location: `${source}:${line}, line ${inputLine} of ${input}` };
  }
}

function lineNumber(text: string, offset: number): number {
  return (text.slice(0, Math.max(0, offset)).match(/\r\n?|\n/g)?.length ?? 0) + 1;
}

/** Where the first line that is this marker starts, or else the end of the text. */
function lineWith(marker: string, text: string): number {
  for (let at = text.indexOf(marker); at !== -1; at = text.indexOf(marker, at + marker.length)) {
    if (text[at - 1] === '\n' && /\s/.test(text.charAt(at + marker.length))) return at;
  }
  return text.length;
}

import type { ObjectId, Subject } from '../findings/finding.ts';
import { formatPath, type Path } from '../findings/path.ts';
import { groupKindOf, type TypeMeta } from '../kubernetes/group-kind.ts';
import type { Document } from '../yaml/document.ts';
import { copyAt, insertAt, moveAt, removeAt, renameAt, rewriteAt, setAt, type Replacement } from '../yaml/edit/edit.ts';
import { extract } from '../yaml/edit/extract.ts';
import { isFields, type Value } from '../yaml/value.ts';
import type { PatchedField } from './patched.ts';
import { Reader } from './reader.ts';

const IDENTITY_PATH = /^(?:|apiVersion|kind|metadata|metadata\/name|metadata\/namespace)$/;

/** One Kubernetes object that can be edited. It knows nothing of findings. Each edit says whether it changed anything. */
export class KubeObject extends Reader {
  /** Who it was in the input. */
  readonly original: ObjectId;
  id: ObjectId;
  groupKind: string;
  /** Whether it has left the stream. */
  dropped = false;
  /** Its data before the user's patches: undefined where none touched it, and null where the user added it whole. */
  unpatched: Value | undefined;
  /** What the user's patches wrote into it, which no repair takes out. */
  readonly given: PatchedField[] = [];

  constructor(
    document: Document,
    base: Path,
    source: string | undefined,
    /** Given apart, since an item of a typed list need not state it. */
    type: TypeMeta,
  ) {
    super(document, base, source);
    this.original = this.id = this.readId(type);
    this.groupKind = groupKindOf(type);
  }

  get subject(): Subject {
    return this;
  }

  private readId({ apiVersion, kind }: TypeMeta): ObjectId {
    return {
      apiVersion: this.string(['apiVersion']) || apiVersion,
      kind: this.string(['kind']) || kind,
      namespace: this.text(['metadata', 'namespace']) || undefined,
      name: this.text(['metadata', 'name']),
    };
  }

  /**
   * Gives a node the wanted value, and changes only the bytes of what differs: list items that moved take their
   * comments along. It makes the maps on the way. An index one past a list's end appends.
   */
  set(path: Path, value: Value): boolean {
    if (path.length === 0 && !isFields(value)) this.fail(path, 'an object must be a map', 'Give it keys and values.');
    return this.edited(setAt(this.document, this.writable(path), value), path);
  }

  /** Puts an item into a list at the path's last index. Later items move down. */
  insert(path: Path, value: Value): boolean {
    return insertAt(this.document, this.writable(path), value);
  }

  /** Removes a key or an item, if it is there. Later items move up. */
  delete(path: Path): boolean {
    return this.edited(removeAt(this.document, this.inDocument(path)), path);
  }

  /** Writes the node at `from` at `to` as well, with its comments and spelling, in place of what is there. */
  copy(from: Path, to: Path): boolean {
    if (!this.node(from)) return false;
    return this.edited(copyAt(this.document, this.inDocument(from), this.target(to)), to);
  }

  /** As `copy`, and removes the node at `from`. Both paths are those before the move, and `to` may lie inside `from`. */
  move(from: Path, to: Path): boolean {
    if (!this.node(from)) return false;
    const isInside = from.every((step, depth) => step === to[depth]);
    const target = isInside ? this.inDocument(to) : this.target(to);
    return this.edited(moveAt(this.document, this.inDocument(from), target), from, to);
  }

  /** Gives the last key of the path another name, which takes the place of any key of that name. */
  rename(path: Path, key: string): boolean {
    return this.edited(renameAt(this.document, this.inDocument(path), key), path, [...path.slice(0, -1), key]);
  }

  /** Replaces parts of the string at a path. */
  rewrite(path: Path, replacements: readonly Replacement[]): boolean {
    return this.edited(rewriteAt(this.document, this.inDocument(path), replacements), path);
  }

  /** The object as it is now, in a document of its own. Neither sees the other's edits. */
  clone(): KubeObject {
    if (this.base.length === 0) return new KubeObject(this.document.clone(), [], this.source, this.id);
    const { apiVersion, kind } = this.id;
    const implied = Object.entries({ apiVersion, kind }).filter(([key]) => !this.node([key]));
    return new KubeObject(extract(this.document, this.base, Object.fromEntries(implied)), [], this.source, this.id);
  }

  private inDocument(path: Path): Path {
    return [...this.base, ...path];
  }

  /** Refuses a path that leads through the wrong kind of node, or past the end of a list. */
  private writable(path: Path): Path {
    path.forEach((step, depth) => {
      const above = path.slice(0, depth);
      const collection = this.collection(above, typeof step === 'string' ? 'map' : 'list');
      if (typeof step === 'string') return;
      const length = collection?.items.length ?? 0;
      if (Number.isInteger(step) && step >= 0 && step <= length) return;
      this.fail(above, `${formatPath(above)} has no place for item ${step}`, `Give an index from 0 to ${length}.`);
    });
    return this.inDocument(path);
  }

  private target(path: Path): Path {
    if (path.length === 0) throw new Error('A node cannot be copied or moved over its whole object');
    return this.writable(path);
  }

  private edited(changed: boolean, ...paths: Path[]): boolean {
    if (changed && paths.some((path) => path.length <= 2 && IDENTITY_PATH.test(path.join('/')))) {
      this.id = this.readId(this.id);
      this.groupKind = groupKindOf(this.id);
    }
    return changed;
  }
}

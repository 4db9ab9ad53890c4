import { isDeepStrictEqual } from 'node:util';
import type { ObjectId, Subject } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import { groupKindOf, type TypeMeta } from '../kubernetes/group-kind.ts';
import { Document } from '../yaml/document.ts';
import { removeAt, renameAt, rewriteAt, setAt, type Replacement } from '../yaml/edit/edit.ts';
import { toYaml } from '../yaml/edit/write.ts';
import type { Collection } from '../yaml/tree.ts';
import { isFields, type Fields, type Value } from '../yaml/value.ts';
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

  /** Gives a node the wanted value, making the maps on the way. An index one past a list's end appends. */
  set(path: Path, value: Value): boolean {
    path.forEach((step, depth) => this.collection(path.slice(0, depth), typeof step === 'string' ? 'map' : 'list'));
    if (isDeepStrictEqual(this.get(path), value)) return false;
    if (path.length > 0 || !isFields(value)) return this.edit(path, (root, fullPath) => setAt(root, fullPath, value));
    for (const [key, field] of Object.entries(value)) this.set([key], field);
    for (const key of this.keys([])) if (!Object.hasOwn(value, key)) this.delete([key]);
    return true;
  }

  /** Puts an item into a list at the path's last index. Later items move down. */
  insert(path: Path, value: Value): boolean {
    const list = this.items(path.slice(0, -1)).map((item) => this.get(item) ?? null);
    return this.set(path.slice(0, -1), list.toSpliced(Number(path.at(-1)), 0, value));
  }

  /** Removes a key or an item, if it is there. Later items move up. */
  delete(path: Path): boolean {
    return this.node(path) !== undefined && this.edit(path, removeAt);
  }

  /** Writes the node at `from` at `to` as well, as it is spelt. */
  copy(from: Path, to: Path): boolean {
    const value = this.get(from);
    return value !== undefined && this.set(to, value);
  }

  /** Takes the node at `from` to `to`, as it is spelt. */
  move(from: Path, to: Path): boolean {
    const value = this.get(from);
    if (value === undefined) return false;
    this.set(to, value);
    return this.delete(from);
  }

  /** Gives the last key of the path another name, which takes the place of any key of that name. */
  rename(path: Path, key: string): boolean {
    if (!this.node(path) || path.at(-1) === key) return false;
    return this.edit([...path.slice(0, -1), key], (root, fullPath) => {
      removeAt(root, fullPath);
      renameAt(root, [...this.base, ...path], key);
    });
  }

  /** Replaces parts of the string at a path. */
  rewrite(path: Path, replacements: readonly Replacement[]): boolean {
    const node = this.node(path);
    if (node?.type === 'scalar' && node.origin) this.document.assertExact(node.origin.start, node.origin.end);
    return this.edit(path, (root, fullPath) => rewriteAt(root, fullPath, this.text(path) ?? '', replacements));
  }

  /** The object as it is now, in a document of its own. Neither sees the other's edits. */
  clone(): KubeObject {
    const { apiVersion, kind } = this.id;
    const body =
      this.base.length === 0 ? this.document.render() : toYaml({ apiVersion, kind, ...(this.get([]) as Fields) });
    return new KubeObject(new Document(this.document.position, '', body), [], this.source, this.id);
  }

  private edit(path: Path, change: (root: Collection, fullPath: Path) => void): true {
    change(this.document.root as Collection, [...this.base, ...path]);
    this.document.edited = true;
    if (path.length <= 2 && IDENTITY_PATH.test(path.join('/'))) {
      this.id = this.readId(this.id);
      this.groupKind = groupKindOf(this.id);
    }
    return true;
  }
}

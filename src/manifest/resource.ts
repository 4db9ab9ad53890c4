import type { Findings, ObjectId } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import type { Document } from './document.ts';
import { removeAt, renameAt, rewriteAt, setAt, type Replacement } from './edit.ts';
import { Reader } from './reader.ts';
import type { Collection } from './tree.ts';
import type { Value } from './value.ts';

export interface TypeMeta {
  readonly apiVersion: string;
  readonly kind: string;
}

/** A longer `before` or `after` would bury the report in config files. */
const MAX_SHOWN = 256;
const IDENTITY_PATH = /^(?:apiVersion|kind|metadata|metadata\/name|metadata\/namespace)$/;

/** `apps` from `apps/v1`; the core group is the empty string. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

/** `Deployment.apps`, `ConfigMap`: how tables, `--scope` and kubectl name a kind. */
export function groupKindOf({ apiVersion, kind }: TypeMeta): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

/** One Kubernetes object. Every edit records its own finding, so the report cannot drift from the output. */
export class Resource extends Reader {
  /** Who it was in the input. */
  readonly original: ObjectId;
  id: ObjectId;
  groupKind: string;
  /** Whether it has left the stream. */
  dropped = false;

  constructor(
    document: Document,
    base: Path,
    source: string | undefined,
    /** Given apart, since an item of a typed list need not state it. */
    type: TypeMeta,
    private readonly findings: Findings,
  ) {
    super(document, base, source);
    this.original = this.id = this.readId(type);
    this.groupKind = groupKindOf(type);
  }

  private readId({ apiVersion, kind }: TypeMeta): ObjectId {
    return {
      apiVersion: this.string(['apiVersion']) || apiVersion,
      kind: this.string(['kind']) || kind,
      namespace: this.text(['metadata', 'namespace']) || undefined,
      name: this.text(['metadata', 'name']),
    };
  }

  annotation(key: string): string | undefined {
    return this.string(['metadata', 'annotations', key]);
  }

  /** Sets a value, making the maps on the way. An index one past a list's end appends. */
  set(path: Path, value: Value, message: string): void {
    path.forEach((step, depth) => this.collection(path.slice(0, depth), typeof step === 'string' ? 'map' : 'list'));
    this.edit(path, message, (root, fullPath) => setAt(root, fullPath, value));
  }

  /** Removes a key or an item, if it is there. Later items move up. */
  delete(path: Path, message: string): void {
    if (this.node(path)) this.edit(path, message, removeAt);
  }

  /** Gives the last key of the path another name, which takes the place of any key of that name. */
  rename(path: Path, key: string, message: string): void {
    if (!this.node(path)) return;
    const renamed = [...path.slice(0, -1), key];
    this.edit(renamed, message, (root, fullPath) => {
      removeAt(root, fullPath);
      renameAt(root, [...this.base, ...path], key);
    });
  }

  /** Replaces parts of the string at a path. */
  rewrite(path: Path, replacements: readonly Replacement[], message: string): void {
    const node = this.node(path);
    if (node?.type === 'scalar' && node.origin) this.document.assertExact(node.origin.start, node.origin.end);
    this.edit(path, message, (root, fullPath) => rewriteAt(root, fullPath, this.text(path) ?? '', replacements));
  }

  /** Leaves the object out of the stream. */
  drop(message: string): void {
    this.dropped = true;
    this.findings.add({ level: 'change', message, subject: this });
  }

  /** Records a change that is no edit, such as the object joining the stream. */
  note(message: string): void {
    this.findings.add({ level: 'change', message, subject: this });
  }

  warn(path: Path | undefined, message: string, remedy: string): void {
    this.findings.add({ level: 'warning', message, remedy, subject: this, path });
  }

  private edit(path: Path, message: string, change: (root: Collection, fullPath: Path) => void): void {
    const before = this.shown(path);
    change(this.document.root as Collection, [...this.base, ...path]);
    this.document.edited = true;
    if (path.length <= 2 && IDENTITY_PATH.test(path.join('/'))) {
      this.id = this.readId(this.id);
      this.groupKind = groupKindOf(this.id);
    }
    this.findings.add({ level: 'change', message, subject: this, path, before, after: this.shown(path) });
  }

  /** A short scalar, and of a Secret only its namespace: its annotations can hold a copy of its data. */
  private shown(path: Path): Value | undefined {
    if (this.groupKind === 'Secret' && path.join('/') !== 'metadata/namespace') return undefined;
    const text = this.text(path);
    if (text === undefined || text.length > MAX_SHOWN) return undefined;
    const value = this.get(path);
    return typeof value === 'bigint' ? text : value;
  }
}

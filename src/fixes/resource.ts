import type { ObjectId, Subject } from '../findings/finding.ts';
import { isNamedBy, type ObjectGlob } from '../findings/globs.ts';
import type { Path } from '../findings/path.ts';
import type { Recorder } from '../findings/recorder.ts';
import type { KubeObject } from '../manifest/object.ts';
import { Reader } from '../manifest/reader.ts';
import { shownValue } from '../secrets/shown.ts';
import type { Replacement } from '../yaml/edit/edit.ts';
import type { Value } from '../yaml/value.ts';

/**
 * An object as one fix sees it. Every edit that changes something is recorded as it is made, so the report cannot drift
 * from the output. KubeObject says what each edit does.
 */
export class Resource extends Reader {
  constructor(
    readonly object: KubeObject,
    private readonly recorder: Recorder,
  ) {
    super(object.document, object.base, object.source);
  }

  get subject(): Subject {
    return this.object;
  }

  get id(): ObjectId {
    return this.object.id;
  }

  get original(): ObjectId {
    return this.object.original;
  }

  get groupKind(): string {
    return this.object.groupKind;
  }

  get dropped(): boolean {
    return this.object.dropped;
  }

  /** Whether one of the globs names it. A Namespace that was moved answers to both its names. */
  isNamedBy(globs: readonly ObjectGlob[]): boolean {
    return isNamedBy(globs, this.id) || isNamedBy(globs, { ...this.id, name: this.original.name });
  }

  set(path: Path, value: Value, message: string): void {
    this.record(path, message, () => this.object.set(path, value));
  }

  insert(path: Path, value: Value, message: string): void {
    if (this.object.insert(path, value)) this.changed(path, message, undefined, this.resultAt(path));
  }

  delete(path: Path, message: string): void {
    const before = shownValue(this, path);
    if (this.object.delete(path)) this.changed(path, message, before, undefined);
  }

  copy(from: Path, to: Path, message: string): void {
    this.record(to, message, () => this.object.copy(from, to));
  }

  move(from: Path, to: Path, message: string): void {
    this.record(to, message, () => this.object.move(from, to));
  }

  rename(path: Path, key: string, message: string): void {
    this.record([...path.slice(0, -1), key], message, () => this.object.rename(path, key));
  }

  rewrite(path: Path, replacements: readonly Replacement[], message: string): void {
    this.record(path, message, () => this.object.rewrite(path, replacements));
  }

  /** Leaves the object out of the stream. */
  drop(message: string): void {
    this.object.dropped = true;
    this.note(message);
  }

  /** Records a change that is no edit, such as the object joining the stream. */
  note(message: string): void {
    this.recorder.change(message, this.object);
  }

  warn(path: Path | undefined, message: string, remedy: string): void {
    this.recorder.add({ level: 'warning', message, remedy, subject: this.object, path });
  }

  /** A warning of a fault that was repaired, and needs nothing from the user. `brief` names the kind of repair. */
  repaired(path: Path | undefined, message: string, remedy: string, brief: string): void {
    this.recorder.add({ level: 'warning', message, remedy, subject: this.object, path, repaired: brief });
  }

  private record(path: Path, message: string, edit: () => boolean): void {
    const before = shownValue(this, path);
    if (edit()) this.changed(path, message, before, this.resultAt(path));
  }

  private resultAt(path: Path): Value | undefined {
    return this.recorder.tellsResults ? shownValue(this, path) : undefined;
  }

  private changed(path: Path, message: string, before: Value | undefined, after: Value | undefined): void {
    this.recorder.add({ level: 'change', message, subject: this.object, path, before, after });
  }
}

export function resourcesOver(objects: readonly KubeObject[], recorder: Recorder): Resource[] {
  return objects.map((object) => new Resource(object, recorder));
}

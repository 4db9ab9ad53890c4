// A step is plain data: what to do, to which object, and why. `why` is its text, and deploy/execute/kinds.ts has its check
// and its executor.
import type { ObjectId } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import type { Refusal } from '../findings/refusal.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Fields, Value } from '../yaml/value.ts';
import type { CrdWrite } from './crd-write.ts';
import type { Facts } from './facts.ts';

interface Explained {
  readonly id?: ObjectId;
  /** What is done and why, in one line. */
  readonly why: string;
}

interface OnObject extends Explained {
  readonly id: ObjectId;
}

/**
 * Deletes an object and makes it again. It can be started over at any point. The journal stores it as JSON, so a field
 * may be added but never renamed.
 */
export interface Replace extends OnObject {
  readonly do: 'replace';
  readonly uid: string;
  /** Absent where Helm is to create it, after its hooks. */
  readonly successor?: LiveObject;
  /** Given for a workload whose pods keep running. */
  readonly handOver?: HandOver;
  /** What the object owns. Where this is given, even empty, the deletion takes nothing else with it. */
  readonly owned?: readonly Owned[];
  /** Those of a Service with no selector. The API server deletes them with it, so they are put back. */
  readonly endpoints?: LiveObject;
  /** For a StatefulSet that owns its claims, and must let go of them first. */
  readonly retainsClaims?: true;
}

export interface Owned {
  readonly id: ObjectId;
  /** Its reference to the object that is deleted. */
  readonly reference: Fields;
}

export interface HandOver {
  /** The live selector, as kubectl takes it. */
  readonly selector: string;
  /** What the running pods must have for the new selector. */
  readonly labels: Readonly<Record<string, string>>;
  /** The fixed fields of the old controller's spec, for handing the pods back. */
  readonly former?: Fields;
  /** The ReplicaSets or ControllerRevisions that must be made anew with those labels. */
  readonly history: readonly { readonly uid: string; readonly successor: LiveObject }[];
}

/** Changes a stored manifest, so that Helm starts from the right place. */
export interface Amend extends Explained {
  readonly do: 'amend';
  readonly revision: number;
  /** Otherwise the manifest is put back when Helm has ended. */
  readonly lasts?: true;
  readonly manifest?: string;
  /** The new text of one of its hooks. Such a change always lasts. */
  readonly hook?: { readonly index: number; readonly manifest: string };
  readonly forget?: readonly ObjectId[];
  /** Each takes the place of the object of its name, or is added. */
  readonly put?: readonly { readonly id: ObjectId; readonly body: Fields }[];
}

export interface Patch extends OnObject {
  readonly do: 'patch';
  readonly type: 'merge' | 'json';
  readonly body: Value;
  readonly isAfterHelm?: true;
  /** Where the server refuses it, the step gives way to this warning. */
  readonly otherwise?: Omit<Warning, 'do'>;
}

/**
 * Leaves an object out of Helm's run. It is created as soon as the release's webhook answers, and added to the manifest of
 * the new revision.
 */
export interface HoldBack extends OnObject {
  readonly do: 'hold-back';
  readonly body: Fields;
}

/** Tells what a fix or a pin has done to the manifests already. It writes nothing. */
export interface Tell extends Explained {
  readonly do: 'tell';
  readonly isPin?: true;
}

/** Sets fields of the next manifest to null, which makes Helm's client-side patch remove them. */
export interface Clear extends OnObject {
  readonly do: 'clear';
  readonly paths: readonly Path[];
}

/** Makes Helm the only manager of fields, so that its server-side apply may change or remove them. */
export interface Disown extends OnObject {
  readonly do: 'disown';
  readonly fields: readonly (readonly string[])[];
}

/** Applies an object ahead of Helm, under Helm's name. */
export interface Create extends OnObject {
  readonly do: 'create';
  readonly body: Fields;
}

export interface Delete extends OnObject {
  readonly do: 'delete';
  readonly uid: string;
  readonly isAfterHelm?: true;
}

export interface WriteCrd extends Explained {
  readonly do: 'write-crd';
  readonly write: CrdWrite;
}

export interface MarkFailed extends Explained {
  readonly do: 'mark-failed';
  readonly revision: number;
}

/** Takes back an `amend` that a killed command has left. */
export interface Restore extends Explained {
  readonly do: 'restore';
  readonly revision: number;
}

/** Takes out of the journal a `replace` that a killed command has left, and that must not be finished. */
export interface Abandon extends OnObject {
  readonly do: 'abandon';
}

export type Step =
  | Replace
  | Amend
  | Patch
  | HoldBack
  | Tell
  | Clear
  | Disown
  | Create
  | Delete
  | WriteCrd
  | MarkFailed
  | Restore
  | Abandon;

export interface Warning {
  readonly do: 'warn';
  readonly id: ObjectId;
  readonly message: string;
  readonly remedy: string;
}

export type Verdict = Step | Refusal | Warning;

export type Cure = (facts: Facts) => Verdict[];

export function isAfterHelm(step: Step): boolean {
  return 'isAfterHelm' in step;
}

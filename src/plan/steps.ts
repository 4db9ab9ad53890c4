// A step is plain data: what to do, to which object, and why. One function prints it and another executes it.
import type { ObjectId } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import type { Refusal } from '../findings/refusal.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Fields, Value } from '../yaml/value.ts';
import type { CrdWrite } from './crd-write.ts';
import type { Facts } from './facts.ts';

interface Told {
  readonly id?: ObjectId;
  /** What is done and why, in one line. */
  readonly why: string;
}

interface OnObject extends Told {
  readonly id: ObjectId;
}

/** Null takes a label off. */
export type Labels = Record<string, string | null>;

/** Deletes an object and makes it again. It can be started over at any point. */
export interface Replace extends OnObject {
  readonly do: 'replace';
  readonly uid: string;
  /** Absent where Helm is to create it, after its hooks. */
  readonly successor?: LiveObject;
  /** Given for a workload, whose pods and claims stay. */
  readonly handOver?: HandOver;
}

export interface HandOver {
  /** Finds the pods as they are. */
  readonly selector: string;
  readonly labels: Labels;
  /** The ReplicaSets or ControllerRevisions that must be made anew with those labels. */
  readonly history: readonly { readonly uid: string; readonly successor: LiveObject }[];
  /** Those that would otherwise lose the pods, and what to change in their selectors. */
  readonly services: readonly { readonly id: ObjectId; readonly selector: Labels }[];
  /** A StatefulSet's controller stops at a pod that lacks one of these claims, so such pods are restarted. */
  readonly newClaims?: { readonly names: readonly string[]; readonly selector: string };
}

/** Changes a stored manifest, so that Helm starts from the right place. */
export interface Amend extends Told {
  readonly do: 'amend';
  readonly revision: number;
  /** Otherwise the manifest is put back when Helm has ended. */
  readonly lasts?: true;
  readonly manifest?: string;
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

/** Leaves an object out of Helm's run, and creates it as soon as the release's webhook answers. */
export interface HoldBack extends OnObject {
  readonly do: 'hold-back';
  readonly body: Fields;
}

export type Step =
  | Replace
  | Amend
  | Patch
  | HoldBack
  /** What a fix has done to the manifests already. */
  | (Told & { readonly do: 'tell' })
  /** Sets fields of the next manifest to null, which makes Helm's client-side patch remove them. */
  | (OnObject & { readonly do: 'clear'; readonly paths: readonly Path[] })
  /** Makes Helm the only manager of fields, so that its server-side apply removes them. */
  | (OnObject & { readonly do: 'disown'; readonly fields: readonly (readonly string[])[] })
  | (OnObject & { readonly do: 'create'; readonly body: Fields })
  | (OnObject & { readonly do: 'delete'; readonly uid: string; readonly isAfterHelm?: true })
  | (Told & { readonly do: 'write-crd'; readonly write: CrdWrite })
  | (Told & { readonly do: 'mark-failed'; readonly revision: number })
  /** Takes back an `amend` that a killed command has left. */
  | (Told & { readonly do: 'restore'; readonly revision: number });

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

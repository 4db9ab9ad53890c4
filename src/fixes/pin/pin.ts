// A pin is a fix that is given the live objects, and edits the manifests so that a live value stays.
import type { ObjectId } from '../../findings/finding.ts';
import type { Refusal } from '../../findings/refusal.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Fields } from '../../yaml/value.ts';
import type { FixOptions } from '../fix.ts';
import type { PIN_NAMES } from '../index.ts';
import type { Resource } from '../resource.ts';

export type PinName = (typeof PIN_NAMES)[number];

/** What every pin knows. It is gathered before the pin runs, so a pin does no I/O. */
export interface PinFacts {
  readonly options: FixOptions;
  /** The object's id, with the namespace in which it lives. */
  readonly place: (object: KubeObject) => ObjectId;
  /** By `objectKey`: the release's own live objects, of those that the pin has asked for. */
  readonly live: ReadonlyMap<string, LiveObject>;
  /** The installed release, with its hooks. It is empty for an install, and undefined under Argo CD, which stores none. */
  readonly stored: readonly KubeObject[] | undefined;
}

/** What a render was made from. */
export interface ChartInput {
  readonly version: string;
  /** The values that the user gave. */
  readonly config: Fields;
  /** The chart's own values. */
  readonly defaults: Fields;
}

/** A value of the chart that does not reach the cluster. Each run tells of these. */
export interface HeldBack {
  readonly id: ObjectId;
  /** What stays and why, in one line: "keeps its selector, which cannot change". */
  readonly why: string;
}

export interface PinResult {
  readonly heldBack: readonly HeldBack[];
  readonly refusals?: readonly Refusal[];
  /** Makes the same replacements in text that is no manifest, such as the chart's notes. */
  readonly inText?: (text: string) => string;
}

/** `Extra` is what this pin alone must know. */
export interface Pin<Extra = unknown> {
  /** As reports, --skip and --accept have it. */
  readonly name: PinName;
  /** Whether the pin needs the live object of this one, which is of the next manifest or of the stored one. */
  needsLive(object: KubeObject, hasRevisions: boolean): boolean;
  /** `resources` holds the hooks too, where the host shows them. */
  run(resources: readonly Resource[], facts: PinFacts & Extra): PinResult;
}

import type { Path } from './path.ts';

export interface ObjectId {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name?: string;
}

/** What a finding is about. Its id is read when the run ends, so all findings on one object agree. */
export interface Subject {
  readonly id: ObjectId;
  readonly source: string | undefined;
}

export interface Finding {
  readonly fix: string;
  readonly level: 'change' | 'warning' | 'error';
  readonly message: string;
  readonly subject?: Subject;
  /** The template, where there is no subject to tell it. */
  readonly source?: string;
  readonly location?: string;
  readonly path?: Path;
  readonly before?: unknown;
  readonly after?: unknown;
  readonly remedy?: string;
  /** On a warning whose fault is repaired, and that needs nothing from the user: the kind of repair, in a few words. */
  readonly repaired?: string;
}

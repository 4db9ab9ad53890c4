import type { Failure } from './failure.ts';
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
}

/** The findings of one run, each labelled with the fix or step that was running. */
export class Findings {
  readonly all: Finding[] = [];
  step = 'options';

  add(finding: Omit<Finding, 'fix'>): void {
    this.all.push({ fix: this.step, ...finding });
  }

  warn(message: string, remedy: string, subject?: Subject): void {
    this.add({ level: 'warning', message, remedy, subject });
  }

  fail(failure: Failure): void {
    this.add({ level: 'error', message: failure.message, remedy: failure.remedy, ...failure.site });
  }

  at(level: Finding['level']): Finding[] {
    return this.all.filter((finding) => finding.level === level);
  }
}

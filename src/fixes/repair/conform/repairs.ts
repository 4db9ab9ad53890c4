// How --conform edits: each repair is a change and a warning, and none undoes a patch of the user's.
import type { Path } from '../../../findings/path.ts';
import type { Value } from '../../../yaml/value.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import type { SchemaSource } from '../../shared/schema-sources.ts';
import { isUsersOwn } from './users-own.ts';

/** The object that is being made to fit its schema, and what a repair of it may need to know. */
export interface Conforming {
  readonly resource: Resource;
  readonly source: SchemaSource;
  readonly resources: readonly Resource[];
  readonly context: FixContext;
}

export interface Repair {
  /** What is wrong, in words that follow the field's path. */
  readonly fault: string;
  /** What was done about it. */
  readonly done: string;
  /** The kind of repair, for a summary of many. */
  readonly brief: string;
  /** Given where the user may want to act. The warning is then shown in full. */
  readonly remedy?: string;
}

export const TELL_AUTHORS = "Tell the chart's authors.";
export const CORRECT_IT = "Correct it in the chart's values, or with --patch.";

export function removeFaulty(resource: Resource, path: Path, repair: Repair): void {
  refuseUsersOwn(resource, path, repair.fault);
  resource.delete(path, repair.done);
  warnOfRepair(resource, path, repair);
}

export function replaceFaulty(resource: Resource, path: Path, value: Value, repair: Repair): void {
  resource.set(path, value, repair.done);
  warnOfRepair(resource, path, repair);
}

export function warnOfRepair(resource: Resource, path: Path, { fault, done, brief, remedy }: Repair): void {
  if (remedy === undefined) resource.repaired(path, `${fault}; ${done}`, TELL_AUTHORS, brief);
  else resource.warn(path, `${fault}; ${done}`, remedy);
}

/** Stops the run where a repair would lose what the user wrote. */
export function refuseUsersOwn(resource: Resource, path: Path, fault: string, hint?: string): void {
  if (!isUsersOwn(resource.object, path)) return;
  const origin = resource.object.unpatched === null ? 'file' : 'patch';
  resource.fail(path, `your ${origin} wrote this, but ${fault}`, `${hint ? `${hint} ` : ''}Correct the ${origin}.`);
}

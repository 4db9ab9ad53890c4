// The Secret in which a release holds its options, as a reader meets it.
import { Failure } from '../findings/failure.ts';
import type { KubeObject } from '../manifest/object.ts';
import { changesBetween, type OptionChanges } from './changes.ts';
import { NOTHING, RECORD_TYPE, type Opened, type Remembered } from './format.ts';
import { readRecord } from './record.ts';

export const RECORD_KEY = 'options.json';

export function isRecord(object: KubeObject): boolean {
  return object.groupKind === 'Secret' && object.string(['type']) === RECORD_TYPE;
}

/** The failure is given, and not thrown, since --reset-options gets past a record that is damaged. */
export function openRecord(secret: KubeObject, origin: string): Opened | Failure {
  try {
    return readRecord(Buffer.from(secret.string(['data', RECORD_KEY]) ?? '', 'base64'), origin);
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}

export function whatIsLegible(opened: Opened | Failure | undefined): Remembered {
  return !opened || opened instanceof Failure ? NOTHING : opened.remembered;
}

/** How the options differ between the objects of two revisions. */
export function optionChangesBetween(from: readonly KubeObject[], to: readonly KubeObject[]): OptionChanges {
  const recordIn = (objects: readonly KubeObject[]): Remembered => {
    const secret = objects.find(isRecord);
    return whatIsLegible(secret && openRecord(secret, 'the options'));
  };
  return changesBetween(recordIn(from), recordIn(to));
}

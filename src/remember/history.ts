// Finds the revision whose options an upgrade starts from.
import { Failure } from '../findings/failure.ts';
import type { KubeObject } from '../manifest/object.ts';
import type { History, Revision, StoredRelease } from '../release/history.ts';
import { RECORD_TYPE, type Opened, type Remembered } from './format.ts';
import { isEmptyRecord } from './record.ts';
import { isRecord, openRecord, whatIsLegible } from './secret.ts';

/** Helm keeps 10 unless told otherwise. With no limit, a release that never had options would be read whole each time. */
const MOST_REVISIONS = 50;

export interface Found {
  readonly revision: number;
  /** The revision that is installed, where that one has no record. */
  readonly lostIn: number | undefined;
  /** What messages call the record. */
  readonly origin: string;
  /** Fails where the record is damaged, or of a later version. */
  read(): Opened;
  /** The record, or no options where it cannot be read. */
  readonly legible: Remembered;
}

/** Undefined where the release never had options, or has given them up. */
export async function findRecord({
  base,
  history,
}: Pick<StoredRelease, 'base' | 'history'>): Promise<Found | undefined> {
  const holder = recordIn(base) || base.isInstall ? base : await lastWithRecord(base, history);
  const secret = holder && recordIn(holder);
  if (!secret) return undefined;
  const { revision } = holder;
  const origin = `the options that revision ${revision} remembers`;
  const opened = openRecord(secret, origin);
  if (!(opened instanceof Failure) && isEmptyRecord(opened.remembered) && opened.ignored.length === 0) return undefined;
  const read = (): Opened => {
    if (opened instanceof Failure) throw opened;
    return opened;
  };
  return {
    revision,
    origin,
    read,
    legible: whatIsLegible(opened),
    lostIn: holder === base ? undefined : base.revision,
  };
}

function recordIn(revision: Revision): KubeObject | undefined {
  return revision.manifest.includes(RECORD_TYPE) ? revision.objects.find(isRecord) : undefined;
}

/**
 * Follows each revision to the one that it came from. A rollback leads to its target, so options that were rolled back
 * stay away. An install ends the search, since what lies before it is another release of the same name.
 */
async function lastWithRecord(base: Revision, history: History): Promise<Revision | undefined> {
  const listed = (await history.list()).filter(({ revision }) => revision < base.revision).slice(-MOST_REVISIONS);
  // The options of a revision that failed never took hold.
  const held = listed.filter(({ status }) => status === 'superseded' || status === 'deployed');
  const earlier = new Map(held.map(({ revision }) => [revision, history.read(revision)]));
  // They are asked for side by side, and one that is not needed may fail.
  await Promise.allSettled(earlier.values());
  let current: Revision | undefined = base;
  while (current && !current.isInstall && !recordIn(current)) {
    const target = /^Rollback to (\d+)$/.exec(current.description)?.[1];
    const limit: number = Math.min(Number(target ?? Infinity), current.revision - 1);
    current = await earlier.get(held.findLast(({ revision }) => revision <= limit)?.revision ?? 0);
  }
  return current;
}

// A note on this machine of which processes are making a revision. If they are killed, it tells the next command that the
// revision is abandoned, and not someone's work in progress.
import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt } from 'lodash-es';
import * as v from 'valibot';
import { isPending, type LastRevision } from '../../plan/pending.ts';
import type { Revision } from '../../release/history.ts';
import { readFile, remove, replaceFiles } from '../../system/files.ts';
import { isRunning, processSpace } from '../../system/liveness.ts';
import { isOwn } from '../../system/scratch.ts';
import type { Job } from '../job.ts';

const TRACE = v.object({
  revision: v.number(),
  at: v.number(),
  pids: v.array(v.number()),
  goesOnAfterHelm: v.boolean(),
});
/** Helm stamps the revision within this time of the note. One that started later is another run's. */
const STAMP_MILLISECONDS = 15_000;

function pathFor({ cluster, release }: Job): string {
  const key = JSON.stringify([processSpace(), process.getuid?.(), cluster.target.server, release]);
  return join(tmpdir(), `helm-fixup.${createHash('sha256').update(key).digest('hex').slice(0, 16)}.json`);
}

/** Gives the way to take it back. Without the note, a killed command only takes longer to get past. */
export function leaveTrace(job: Job, revision: number, helmPid: number, goesOnAfterHelm: boolean): () => void {
  const path = pathFor(job);
  attempt(() =>
    replaceFiles(
      new Map([[path, JSON.stringify({ revision, at: Date.now(), pids: [process.pid, helmPid], goesOnAfterHelm })]]),
    ),
  );
  return () => void attempt(remove, path);
}

export function judgeLast(last: Revision, job: Job): LastRevision {
  const path = pathFor(job);
  const { success, output } = v.safeParse(
    v.pipe(v.string(), v.parseJson(), TRACE),
    isOwn(path) ? readFile(path).toString() : '',
  );
  const isOfTrace =
    success && output.revision === last.revision && Math.abs(last.startedAt - output.at) < STAMP_MILLISECONDS;
  const isAbandoned =
    isOfTrace &&
    !output.pids.some(isRunning) &&
    (isPending(last) || (output.goesOnAfterHelm && last.status === 'deployed'));
  return {
    revision: last.revision,
    status: last.status,
    ageSeconds: (Date.now() - last.startedAt) / 1000,
    isAbandoned,
  };
}

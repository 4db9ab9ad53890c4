// To Argo CD a Job that has expired is missing, so the Application is OutOfSync and the next sync runs the Job again.
import { isPatchedField } from '../../manifest/patched.ts';
import type { Fix } from '../fix.ts';
import { hasSyncOption, markRemadeOnChange } from '../shared/sync-options.ts';
import { isOrdinary } from '../shared/sync-order.ts';

const TTL = ['spec', 'ttlSecondsAfterFinished'];

export const dropJobTtl: Fix = {
  name: 'drop-job-ttl',
  isAsked: (_, { forArgoCd }) => forArgoCd,
  run(resources) {
    for (const job of resources.filter((each) => each.groupKind === 'Job.batch' && isOrdinary(each))) {
      if (!job.has(TTL) || isPatchedField(job.object.given, TTL)) continue;
      job.delete(TTL, 'removed the time to live, after which Argo CD would run the Job again');
      // A Job's pod template cannot change. The chart counted on the old Job being gone by then.
      if (!hasSyncOption(job, 'Force=false')) markRemadeOnChange(job);
    }
  },
};

// A Job's pod template cannot change, so a new label there would mean a new Job, which runs again.
import { get, isEqual } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import type { Reader } from '../../manifest/reader.ts';
import { labelsAt, type Labels } from '../shared/label-selectors.ts';
import type { Pin, PinFacts } from './pin.ts';
import { isStoredAs } from '../shared/same-value.ts';
import {
  liveLabelsAt,
  pinnable,
  POD_LABELS,
  setLabels,
  twinAmong,
  type Applying,
  type Pinnable,
} from '../shared/pinnable.ts';

const POD_SPEC: Path = ['spec', 'template', 'spec'];
const POD_ANNOTATIONS: Path = ['spec', 'template', 'metadata', 'annotations'];
/** The server adds these. Stored in a manifest, they would make the next Job of this name invalid. */
const CONTROLLERS_LABEL = /^(?:batch\.kubernetes\.io\/)?(?:controller-uid|job-name)$/;
const WHY = 'keeps the labels of its pod template, so that it does not run again';

type Facts = Pick<Applying, 'revisions'>;

export const pinJobs: Pin<Facts> = {
  name: 'pin-jobs',
  needsLive: isJob,
  run(resources, facts) {
    const heldBack = pinnable(resources.filter(isJob), facts).flatMap((job) => {
      const labels = labelsToKeep(job, facts);
      if (!labels || isEqual(labels, labelsAt(job.resource, POD_LABELS))) return [];
      setLabels(job.resource, POD_LABELS, labels, WHY);
      return { id: job.id, why: WHY };
    });
    return { heldBack };
  },
};

function isJob(object: Reader): boolean {
  return object.groupKind === 'Job.batch';
}

/** Undefined where more than labels change. A new annotation, such as a script's checksum, asks for a new run. */
function labelsToKeep({ object, live }: Pinnable, facts: PinFacts & Facts): Labels | undefined {
  const present = liveLabelsAt(live, POD_LABELS);
  const twins = facts.revisions.flatMap((objects) => twinAmong(objects, object, facts) ?? []);
  const annotations = labelsAt(object, POD_ANNOTATIONS);
  const alike = twins.filter(
    (twin) =>
      isEqual(twin.get(POD_SPEC), object.get(POD_SPEC)) && isEqual(labelsAt(twin, POD_ANNOTATIONS), annotations),
  );
  // A stored manifest lacks the labels that a webhook has added, which were never the chart's.
  const stored = alike
    .map((twin) => labelsAt(twin, POD_LABELS))
    .findLast((labels) => [...labels].every(([key, value]) => present.get(key) === value));
  if (stored) return stored;
  const isLive =
    isStoredAs(object.get(POD_SPEC), get(live, POD_SPEC)) && isEqual(annotations, liveLabelsAt(live, POD_ANNOTATIONS));
  if (!isLive || (twins.length > 0 && alike.length === 0)) return undefined;
  const isManual = get(live, ['spec', 'manualSelector']) === true;
  return new Map(
    [...present].filter(([key]) => isManual || !CONTROLLERS_LABEL.test(key) || object.has([...POD_LABELS, key])),
  );
}

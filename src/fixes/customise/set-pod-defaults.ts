import { OPERATOR_PODS } from '../../kubernetes/operator-pods.ts';
import { EVERY_CONTAINER } from '../../kubernetes/pod-lists.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Fix } from '../fix.ts';
import { InstalledJobs } from '../shared/installed-jobs.ts';
import { withoutExcepted } from '../shared/pod-defaults/except.ts';
import { fillPods } from '../shared/pod-defaults/index.ts';
import { containersOf, type Container } from '../shared/pod-defaults/pod.ts';

export const setPodDefaults: Fix = {
  name: 'set-pod-defaults',
  isAsked: ({ podDefaults }) => podDefaults !== undefined,
  run(resources, context) {
    const { podDefaults = {} } = context.options;
    const defaults = {
      option: '--pod-defaults',
      jobs: new InstalledJobs(context),
      of: (): Fields => podDefaults,
    };
    const named = containersOf(podDefaults).filter(({ fields }) => fields.name !== EVERY_CONTAINER && !fields.image);
    const unmet = new Set(named.map(entryOf));
    let hasPods = false;
    for (const resource of withoutExcepted(resources, context.options.except, context.warn)) {
      const plans = fillPods(resource, defaults);
      if (plans.size === 0 && OPERATOR_PODS.has(resource.groupKind)) {
        const remedy = "Set them with the chart's values or a --patch, and name the object in --except.";
        resource.warn(undefined, 'an operator makes these pods, so --pod-defaults could not reach them', remedy);
      }
      for (const [at, { refused, pod }] of plans) {
        hasPods = true;
        for (const container of containersOf(pod.chart)) unmet.delete(entryOf(container));
        for (const { path, reason } of refused) {
          const remedy = 'Change the default, or set this pod apart with a --patch.';
          resource.warn([...at, ...path], `a default was left out: ${reason}`, remedy);
        }
      }
    }
    for (const entry of hasPods ? unmet : []) {
      const remedy = 'Check the name. To add a container to every pod, give it an image.';
      context.warn(`--pod-defaults has an entry that fits no pod: ${entry}`, remedy);
    }
  },
};

function entryOf({ path, fields }: Container): string {
  return `${path[0]} named ${typeof fields.name === 'string' ? fields.name : ''}`;
}

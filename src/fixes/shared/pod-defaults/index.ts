// Merges a part of a pod spec into the pods of an object. --pod-defaults and --pod-security both do that.
import { difference, pick } from 'lodash-es';
import { formatPath, type Path } from '../../../findings/path.ts';
import { someOf } from '../../../findings/words.ts';
import { POD_FIELDS_IN_SPEC } from '../../../kubernetes/pod-specs.ts';
import type { Fields } from '../../../yaml/value.ts';
import type { Resource } from '../../resource.ts';
import type { InstalledJobs } from '../installed-jobs.ts';
import { findPodSpecs } from '../pod-specs.ts';
import { PodEdits } from './plan.ts';

export interface Defaults {
  /** The flag that messages name. */
  readonly option: string;
  readonly jobs: InstalledJobs;
  /** The defaults for a pod spec. */
  of(podSpec: Path): Fields;
}

/** Gives what it did to each pod spec, by that spec's path. */
export function fillPods(resource: Resource, defaults: Defaults): Map<Path, PodEdits> {
  const { option, jobs } = defaults;
  const plans = new Map<Path, PodEdits>();
  const passedOn = POD_FIELDS_IN_SPEC.get(resource.groupKind);
  if (passedOn && resource.typeAt(['spec']) === 'map') {
    const wanted = defaults.of(['spec']);
    plans.set(['spec'], new PodEdits(resource, ['spec'], pick(wanted, passedOn)));
    const others = difference(Object.keys(wanted), passedOn, resource.keys(['spec']));
    if (others.length > 0) {
      const message = `an operator makes these pods, so ${option} could not give them ${someOf(others)}`;
      resource.warn(['spec'], message, "Set that with the chart's values or a --patch, as the kind's schema allows.");
    }
  } else {
    const { certain, possible } = findPodSpecs(resource);
    for (const at of certain) plans.set(at, new PodEdits(resource, at, defaults.of(at)));
    for (const at of possible) {
      const missing = new PodEdits(resource, at, defaults.of(at)).additions.map(({ path }) => formatPath(path));
      if (missing.length === 0) continue;
      const message = `this holds containers, but may be no pod spec, so ${option} did not add ${someOf(missing)}`;
      resource.warn(at, message, "If the kind's schema has these fields, add them with a --patch.");
    }
  }
  for (const [at, { additions }] of plans) {
    for (const { path, value } of additions) resource.set([...at, ...path], value, `filled in by ${option}`);
    jobs.warnIfChanged(
      resource,
      additions.map(({ path }) => [...at, ...path]),
    );
  }
  return plans;
}

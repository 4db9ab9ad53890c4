import type { Path } from '../../../findings/path.ts';
import { EVERY_CONTAINER } from '../../../kubernetes/pod-lists.ts';
import { POD_FIELDS_IN_SPEC } from '../../../kubernetes/pod-specs.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { Fields } from '../../../yaml/value.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { InstalledJobs } from '../../shared/installed-jobs.ts';
import { withoutExcepted } from '../../shared/pod-defaults/except.ts';
import { fillPods } from '../../shared/pod-defaults/index.ts';
import type { PodEdits } from '../../shared/pod-defaults/plan.ts';
import { containersOf, effective, valueAt } from '../../shared/pod-defaults/pod.ts';
import { podMetadataOf } from '../../shared/pod-specs.ts';
import { offerException, offerPatch } from './offer.ts';
import { dropFixedIds, withoutUser } from './openshift.ts';
import { SOME_USER, violationsIn, violationsInAnnotations, type Violation } from './violations.ts';

const FOR_THE_POD: Fields = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
const FOR_CONTAINERS: Fields = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };

export const setPodSecurity: Fix = {
  name: 'set-pod-security',
  isAsked: ({ podSecurity }) => podSecurity === 'restricted' || podSecurity === 'openshift',
  run(resources, context) {
    const { options } = context;
    const byDefaults = new Set(violationsIn(options.podDefaults ?? {}).map(checkOf));
    const isOpenShift = options.podSecurity === 'openshift';
    const jobs = new InstalledJobs(context);
    // set-pod-defaults has warned already, if it ran.
    const warn = options.podDefaults === undefined ? context.warn : undefined;
    for (const resource of withoutExcepted(resources, options.except, warn)) {
      if (isOpenShift) dropFixedIds(resource, jobs);
      const of = (at: Path): Fields => defaultsFor(resource, at);
      for (const [at, plan] of fillPods(resource, { option: '--pod-security', jobs, of })) {
        const violations = violationsIn(plan.pod.spec);
        warnOfViolations(resource, at, isOpenShift ? violations.map(withoutUser) : violations, byDefaults);
        const metadata = podMetadataOf(resource, at);
        if (metadata) {
          const annotations = [...metadata, 'annotations'];
          warnOfViolations(resource, annotations, violationsInAnnotations(resource.get(annotations)), new Set());
        }
        // The violations cover each default that a setting rules out. What is left is a field of the wrong type.
        for (const { path, reason } of plan.refused.filter(({ isMalformed }) => isMalformed))
          resource.warn([...at, ...path], `nothing was filled in: ${reason}`, 'Correct the field with a --patch.');
        if (!isOpenShift) warnOfUnknownUser(resource, at, plan);
      }
    }
  },
};

/** A pod whose containers all have a setting meets the level as it is, and is not restarted for nothing. */
function defaultsFor(resource: Resource, at: Path): Fields {
  // That operator restricts the containers that it makes.
  if (POD_FIELDS_IN_SPEC.has(resource.groupKind)) return { securityContext: FOR_THE_POD };
  const containers = containersOf(resource.get(at) as Fields);
  const isNeeded = ([key]: [string, unknown]): boolean =>
    containers.length === 0 || containers.some(({ fields }) => valueAt(fields, ['securityContext', key]) === undefined);
  return {
    securityContext: Object.fromEntries(Object.entries(FOR_THE_POD).filter(isNeeded)),
    containers: [{ name: EVERY_CONTAINER, securityContext: FOR_CONTAINERS }],
  };
}

function checkOf({ problem }: Violation): string {
  return problem.replace(/ \(.*/, '');
}

/** Defaults are filled in after the patches, so no patch takes out what they bring. */
function warnOfViolations(
  resource: Resource,
  at: Path,
  violations: readonly Violation[],
  byDefaults: ReadonlySet<string>,
): void {
  for (const violation of violations) {
    const path = [...at, ...violation.path];
    const remedy = byDefaults.has(checkOf(violation))
      ? '--pod-defaults sets such a value. Take it out there first.'
      : `If the pod needs it, add ${offerException(resource)}. If it can do without: ${offerPatch(resource, path, violation.allowed)}`;
    resource.warn(path, `the restricted level forbids this: ${violation.problem}`, remedy);
  }
}

/** Where the chart itself sets `runAsNonRoot`, its authors know that their image has a user. */
function warnOfUnknownUser(resource: Resource, at: Path, { pod: { chart, spec }, additions }: PodEdits): void {
  if (!additions.some(({ path }) => path.join() === 'securityContext,runAsNonRoot')) return;
  const containers = containersOf(spec).map(({ fields }) => fields);
  const isUnknown = (container: Fields): boolean =>
    effective(chart, container, 'runAsNonRoot') === undefined && effective(spec, container, 'runAsUser') === undefined;
  if (valueAt(spec, ['os', 'name']) === 'windows' || !(containers.length > 0 ? containers : [{}]).some(isUnknown))
    return;
  const context = [...at, 'securityContext'];
  const patch = isBuiltIn(resource.id)
    ? offerPatch(resource, [...context, 'runAsUser'], SOME_USER)
    : offerPatch(resource, context, { ...(spec.securityContext as Fields), runAsUser: SOME_USER });
  resource.warn(
    [...context, 'runAsNonRoot'],
    'runAsNonRoot has no known user: the pod starts only if each image names its user by a number other than 0',
    `If one does not, choose a user that it can run as: ${patch}`,
  );
}

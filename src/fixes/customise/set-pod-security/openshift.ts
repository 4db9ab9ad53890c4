// What --pod-security openshift does beyond "restricted".
import { OPENSHIFT_IDS } from '../../../kubernetes/pod-security.ts';
import { POD_FIELDS_IN_SPEC } from '../../../kubernetes/pod-specs.ts';
import { isPatchedField } from '../../../manifest/patched.ts';
import type { Resource } from '../../resource.ts';
import type { InstalledJobs } from '../../shared/installed-jobs.ts';
import { containersIn, podSpecsIn } from '../../shared/pod-specs.ts';
import type { Violation } from './violations.ts';

/** Root stays, and is warned of: a container that asks for it is likely to fail as any other user. */
export function dropFixedIds(resource: Resource, jobs: InstalledJobs): void {
  const podSpecs = POD_FIELDS_IN_SPEC.has(resource.groupKind) ? [['spec']] : podSpecsIn(resource);
  const fixed = podSpecs
    .flatMap((podSpec) => [podSpec, ...containersIn(resource, podSpec)])
    .flatMap((holder) => OPENSHIFT_IDS.map((key) => [...holder, 'securityContext', key]))
    .filter((path) => resource.has(path) && !isPatchedField(resource.object.given, path))
    .filter((path) => path.at(-1) !== 'runAsUser' || resource.get(path) !== 0);
  for (const path of fixed) resource.delete(path, 'left to OpenShift, which assigns it');
  jobs.warnIfChanged(resource, fixed);
}

/** OpenShift would refuse any user that we offered in the place of root, so the offer is to name none. */
export function withoutUser(violation: Violation): Violation {
  return violation.path.at(-1) === 'runAsUser' ? { ...violation, allowed: undefined } : violation;
}

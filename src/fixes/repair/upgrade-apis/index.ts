import { removedApi, type ConversionName, type RemovedApi } from '../../../kubernetes/removed-apis.ts';
import type { Fix, FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { convertAutoscaler, retarget } from './autoscaler.ts';
import type { Conversion } from './conversion.ts';
import { convertCrd } from './crd.ts';
import { convertCronJob } from './cron-job.ts';
import { convertDisruptionBudget } from './disruption-budget.ts';
import { convertEndpointSlice } from './endpoint-slice.ts';
import { convertIngress } from './ingress.ts';
import { convertPolicyBinding } from './policy-binding.ts';
import { convertPriorityLevel } from './priority-level.ts';
import { convertRbac } from './rbac.ts';
import { convertWebhooks } from './webhooks.ts';
import { convertWorkload } from './workload.ts';

const CONVERSIONS: Readonly<Record<Exclude<ConversionName, 'pod-security-policy'>, Conversion>> = {
  rename: () => undefined,
  none: () => 'its successor needs facts that the object does not hold',
  autoscaler: convertAutoscaler,
  crd: convertCrd,
  'cron-job': convertCronJob,
  'disruption-budget': convertDisruptionBudget,
  'endpoint-slice': convertEndpointSlice,
  ingress: convertIngress,
  'policy-binding': convertPolicyBinding,
  'priority-level': convertPriorityLevel,
  rbac: convertRbac,
  webhooks: convertWebhooks,
  workload: convertWorkload,
};

/** Served until Kubernetes 1.25, nine releases longer than the same kind in `extensions`. */
const LAST_POLICY_API = 'policy/v1beta1';

export const upgradeApis: Fix = {
  name: 'upgrade-apis',
  run(resources, context) {
    const { options, served } = context;
    const isDue = (api: RemovedApi, kind: string): boolean =>
      options.upgradeApis || served?.has(`${api.apiVersion}/${kind}`) === false;
    for (const resource of resources) {
      const api = removedApi(resource.id.apiVersion, resource.id.kind);
      if (!api) continue;
      if (isDue(api, resource.id.kind)) upgrade(resource, api, context);
      else if (!served) resource.warn(undefined, removal(resource, api), 'Convert it with --upgrade-apis.');
    }
    if (options.upgradeApis || served) retarget(resources, isDue);
  },
};

function removal(resource: Resource, api: RemovedApi): string {
  return `Kubernetes ${api.removedIn} removed ${api.apiVersion} ${resource.id.kind}`;
}

function upgrade(resource: Resource, api: RemovedApi, { options, served }: FixContext): void {
  const isLeaving = resource.isNamedBy(options.drops);
  if (api.conversion === 'pod-security-policy') {
    // Such a cluster may still enforce policies, and would refuse the pods without this one.
    if (served?.has(`${LAST_POLICY_API}/${resource.id.kind}`)) return setVersion(resource, LAST_POLICY_API);
    if (isLeaving) return;
    resource.drop('left out: Kubernetes no longer has the kind');
    const remedy = `Label the namespace for Pod Security Admission to limit its pods; then --drop 'PodSecurityPolicy/*' ends this warning.`;
    return resource.warn(undefined, `${removal(resource, api)}, so it is left out and restricts nothing`, remedy);
  }
  const obstacle = CONVERSIONS[api.conversion](resource);
  if (obstacle !== undefined || !api.successor) {
    if (isLeaving) return;
    const remedy = "Replace it through the chart's values, correct it with --patch, or leave it out with --drop.";
    return resource.warn(undefined, `${removal(resource, api)}, and it cannot be converted: ${obstacle}`, remedy);
  }
  setVersion(resource, api.successor);
}

function setVersion(resource: Resource, apiVersion: string): void {
  // An item of a typed list that states its version must state its kind too.
  if (!resource.has(['kind'])) resource.set(['kind'], resource.id.kind, 'stated the kind that its list implied');
  resource.set(['apiVersion'], apiVersion, `converted to ${apiVersion}`);
}

import { removedApi, type ConversionName, type RemovedApi } from '../../../kubernetes/removed-apis.ts';
import type { Resource } from '../../../manifest/resource.ts';
import type { Fix } from '../../fix.ts';
import { convertAutoscaler, retarget } from './autoscaler.ts';
import type { Conversion } from './conversion.ts';
import { convertCrd } from './crd.ts';
import { convertDisruptionBudget } from './disruption-budget.ts';
import { convertEndpointSlice } from './endpoint-slice.ts';
import { convertIngress } from './ingress.ts';
import { convertPriorityLevel } from './priority-level.ts';
import { convertRbac } from './rbac.ts';
import { convertWebhooks } from './webhooks.ts';
import { convertWorkload } from './workload.ts';

const CONVERSIONS: Readonly<Record<Exclude<ConversionName, 'pod-security-policy'>, Conversion>> = {
  rename: () => undefined,
  none: () => 'its successor needs facts that the object does not hold',
  autoscaler: convertAutoscaler,
  crd: convertCrd,
  'disruption-budget': convertDisruptionBudget,
  'endpoint-slice': convertEndpointSlice,
  ingress: convertIngress,
  'priority-level': convertPriorityLevel,
  rbac: convertRbac,
  webhooks: convertWebhooks,
  workload: convertWorkload,
};

export const upgradeApis: Fix = {
  name: 'upgrade-apis',
  run(resources, { options }) {
    for (const resource of resources) {
      const api = removedApi(resource.id.apiVersion, resource.id.kind);
      if (api && options.upgradeApis) upgrade(resource, api);
      else if (api) resource.warn(undefined, removal(resource, api), 'Convert it with --upgrade-apis.');
    }
    if (options.upgradeApis) retarget(resources);
  },
};

function removal(resource: Resource, api: RemovedApi): string {
  return `Kubernetes ${api.removedIn} removed ${api.apiVersion} ${resource.id.kind}`;
}

function upgrade(resource: Resource, api: RemovedApi): void {
  if (api.conversion === 'pod-security-policy') {
    resource.drop('left out: Kubernetes no longer has the kind');
    const remedy = 'Label the namespace for Pod Security Admission to limit its pods.';
    return resource.warn(undefined, `${removal(resource, api)}, so it is left out and restricts nothing`, remedy);
  }
  const obstacle = CONVERSIONS[api.conversion](resource);
  if (obstacle !== undefined || !api.successor) {
    const remedy = "Replace it through the chart's values, patch it with --then, or leave it out with --drop.";
    return resource.warn(undefined, `${removal(resource, api)}, and it cannot be converted: ${obstacle}`, remedy);
  }
  // An item of a typed list that states its version must state its kind too.
  if (!resource.has(['kind'])) resource.set(['kind'], resource.id.kind, 'stated the kind that its list implied');
  resource.set(['apiVersion'], api.successor, `converted to ${api.successor}`);
}

// Fields that a controller fills in. A chart that states them conflicts with it on the next server-side apply.
import { DUMMY_CA_BUNDLE, isCrd } from '../../../kubernetes/crd.ts';
import { SERVICE_CLIENTS } from '../../../kubernetes/kinds.ts';
import type { Resource } from '../../resource.ts';
import { removeFaulty } from './repairs.ts';

const CLUSTER_ROLE = 'ClusterRole.rbac.authorization.k8s.io';

export function removeOwnedFields(resource: Resource): void {
  const repair = { done: 'removed the field', brief: 'removed a field that a controller fills in' };
  if (resource.groupKind === CLUSTER_ROLE && resource.has(['aggregationRule']) && resource.get(['rules']) !== undefined)
    removeFaulty(resource, ['rules'], { fault: 'Kubernetes overwrites the rules of an aggregated role', ...repair });
  for (const client of (SERVICE_CLIENTS.get(resource.groupKind) ?? []).flatMap((pattern) => resource.find(pattern))) {
    const path = [...client, 'caBundle'];
    const bundle = resource.get(path);
    const text = typeof bundle === 'string' ? bundle.trim() : undefined;
    // The dummy of a CRD is for drop-dummy-ca.
    if (bundle === null || text === '' || (text === DUMMY_CA_BUNDLE && !isCrd(resource)))
      removeFaulty(resource, path, { fault: 'an empty caBundle conflicts with the one that is injected', ...repair });
  }
}

// A count that only Argo CD has written falls to 1 when it leaves the manifest. With no cluster we cannot tell who has
// written it, so only a count of 1 can go. With one, pipeline/hosts/argocd/replicas.ts sees to the others.
import type { Fix } from '../fix.ts';
import {
  autoscaledWorkloads,
  leaveOutReplicas,
  mayLeaveOutReplicas,
  REPLICAS,
  warnOfResets,
} from '../shared/autoscaled.ts';

export const dropAutoscaledReplicas: Fix = {
  name: 'drop-autoscaled-replicas',
  isAsked: (_, { forArgoCd }) => forArgoCd,
  run(resources, { scopes, namespace, seesLiveObjects }) {
    for (const workload of autoscaledWorkloads(resources, scopes, namespace.name)) {
      if (!mayLeaveOutReplicas(workload)) warnOfResets(workload, 'To stop that,');
      else if ((workload.get(REPLICAS) ?? 1) === 1) leaveOutReplicas(workload);
      else if (!seesLiveObjects) warnOfResets(workload, 'Give the sidecar --in-cluster or --kube-context, or');
    }
  },
};

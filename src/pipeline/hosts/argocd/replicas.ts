// The part of drop-autoscaled-replicas that needs the live workloads.
import { resourcesOver } from '../../../fixes/resource.ts';
import {
  autoscaledWorkloads,
  leaveOutReplicas,
  mayLeaveOutReplicas,
  survivesLeavingOut,
  warnOfResets,
} from '../../../fixes/shared/autoscaled.ts';
import type { Scopes } from '../../../kubernetes/scopes.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Host } from '../../host.ts';
import type { Run } from '../../run.ts';

const FIX = 'drop-autoscaled-replicas';

export async function leaveOutCounts(
  objects: readonly KubeObject[],
  scopes: Scopes,
  host: Host,
  run: Run,
): Promise<void> {
  if (run.settings.skip.includes(FIX)) return;
  const resources = run.findings.step(FIX, (recorder) => resourcesOver(objects, recorder));
  const workloads = autoscaledWorkloads(resources, scopes, run.namespace.name).filter(mayLeaveOutReplicas);
  const placed = await host.reader.placed(
    workloads.map(({ object }) => object),
    scopes,
  );
  for (const [index, workload] of workloads.entries()) {
    const live = placed[index]?.live;
    if (!live || (host.isOurs(live) && survivesLeavingOut(live))) leaveOutReplicas(workload);
    else warnOfResets(workload, 'Once the autoscaler has scaled it, a hard refresh leaves the count out. Or');
  }
}

// The part of add-server-defaults that needs the cluster: the schemas of custom resources whose CRD is another chart's.
import type { Cluster } from '../../../cluster/objects.ts';
import { readOpenApi } from '../../../cluster/openapi.ts';
import { addDefaultsTo, addServerDefaults } from '../../../fixes/argocd/add-server-defaults/index.ts';
import { resourcesOver } from '../../../fixes/resource.ts';
import { schemaFinder } from '../../../fixes/shared/schema-sources.ts';
import { isOrdinary } from '../../../fixes/shared/sync-order.ts';
import { definedKind, isCrd } from '../../../kubernetes/crd.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Run } from '../../run.ts';

export async function addClusterDefaults(objects: readonly KubeObject[], cluster: Cluster, run: Run): Promise<void> {
  if (run.settings.skip.includes(addServerDefaults.name)) return;
  const served = await cluster.served();
  const defined = new Set(objects.filter(isCrd).map(definedKind));
  const custom = objects.filter(
    (each) => !isBuiltIn(each.id) && served.has(each.id) && !defined.has(each.groupKind) && isOrdinary(each),
  );
  if (custom.length === 0) return;
  const schemaOf = schemaFinder(
    [],
    await readOpenApi(
      cluster,
      custom.map(({ id }) => id),
    ),
  );
  run.findings.step(addServerDefaults.name, (recorder) => addDefaultsTo(resourcesOver(custom, recorder), schemaOf));
}

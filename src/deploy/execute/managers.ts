// Writes to a live object that leave its record of field managers as Helm needs it.
import type { Cluster } from '../../cluster/objects.ts';
import type { ObjectId } from '../../findings/finding.ts';
import type { ManagedFields } from '../../kubernetes/live-object.ts';
import type { Patch } from '../../plan/steps.ts';

export async function setManagers(
  id: ObjectId,
  managers: readonly ManagedFields[] | undefined,
  cluster: Cluster,
  dryRun = false,
): Promise<void> {
  // An empty list would leave the record as it is, and one empty entry clears it.
  await cluster.patch(
    id,
    'merge',
    { metadata: { managedFields: managers?.length ? [...managers] : [{}] } },
    { dryRun },
  );
}

/** Leaves each field with the manager that it had, so that Helm's next apply neither conflicts with us nor leaves it behind. */
export async function patchUnseen(
  { id, type, body }: Pick<Patch, 'id' | 'type' | 'body'>,
  cluster: Cluster,
): Promise<void> {
  const before = await cluster.get(id, { metadataOnly: true });
  if (!before) return;
  await cluster.patch(id, type, body);
  if (before.metadata.managedFields?.some(({ operation }) => operation === 'Apply'))
    await setManagers(id, before.metadata.managedFields, cluster);
}

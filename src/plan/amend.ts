// Carries out the steps that only change a manifest.
import type { ObjectId } from '../findings/finding.ts';
import { groupKindOf } from '../kubernetes/group-kind.ts';
import type { KubeObject } from '../manifest/object.ts';
import { objectsIn, readStream, writeStream } from '../manifest/stream.ts';
import { toYaml } from '../yaml/edit/write.ts';
import type { Amend, Step } from './steps.ts';

/** An object of a manifest may lack its namespace, or have one that its kind ignores. */
function names(id: ObjectId, object: KubeObject, namespace: string): boolean {
  const isThere = id.namespace === undefined || id.namespace === (object.id.namespace ?? namespace);
  return object.groupKind === groupKindOf(id) && object.id.name === id.name && isThere;
}

export function amended(old: string, { manifest = old, forget = [], put = [] }: Amend, namespace: string): string {
  const parts = readStream(manifest, 'the stored manifest');
  const ids = [...forget, ...put.map(({ id }) => id)];
  for (const object of objectsIn(parts)) object.dropped = ids.some((id) => names(id, object, namespace));
  return [...writeStream(parts), ...put.map(({ body }) => `\n---\n${toYaml(body)}`)].join('');
}

/** They come before any other step on the history. */
export function restorations(listed: readonly { readonly revision: number; readonly isAmended?: boolean }[]): Step[] {
  return listed
    .filter(({ isAmended }) => isAmended)
    .map(({ revision }) => ({
      do: 'restore',
      revision,
      why: `revision ${revision} gets its own manifest back, which an earlier command had changed for Helm's run`,
    }));
}

/** Parts the objects into those that Helm gets, with the fields cleared that must be, and those that are held back. */
export function delivery(
  objects: readonly KubeObject[],
  steps: readonly Step[],
  namespace: string,
): { given: KubeObject[]; held: KubeObject[] } {
  const own = (object: KubeObject): Step[] => steps.filter(({ id }) => id && names(id, object, namespace));
  for (const object of objects)
    for (const path of own(object).flatMap((step) => (step.do === 'clear' ? step.paths : []))) object.set(path, null);
  const held = objects.filter((object) => own(object).some((step) => step.do === 'hold-back'));
  return { given: objects.filter((object) => !held.includes(object)), held };
}

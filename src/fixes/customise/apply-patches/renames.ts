// What follows from a patch that gives an object another name or namespace.
import { groupBy, isEqual, memoize } from 'lodash-es';
import type { ObjectId } from '../../../findings/finding.ts';
import type { Path } from '../../../findings/path.ts';
import { describe } from '../../../findings/words.ts';
import { isHook } from '../../../kubernetes/annotations.ts';
import { groupKindOf } from '../../../kubernetes/group-kind.ts';
import { nameReferencesIn, type NameReference } from '../../../kubernetes/name-references.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import type { Editor } from './editor.ts';
import { fieldPathsOf } from './field-paths.ts';

interface Rename {
  readonly from: ObjectId;
  readonly to: ObjectId;
}

/** Equal for two objects that are one to the cluster. A hook and its twin in the release are never there together. */
export function identityOf(resource: Resource, { scopes, namespace }: FixContext, id: ObjectId = resource.id): string {
  return JSON.stringify([groupKindOf(id), scopes.effectiveNamespace(id, namespace.name), id.name, isHook(resource)]);
}

export function followRenames(editor: Editor, context: FixContext): void {
  const { index } = editor;
  const resources = index.staying;
  const renames = resources.flatMap((resource): Rename[] => {
    const to = resource.id;
    return index.idsOf(resource).flatMap((from) => (isEqual(from, to) ? [] : [{ from, to }]));
  });
  if (renames.length === 0) return;
  refuseCollisions(resources, editor, context);
  const byName = new Map(Object.entries(groupBy(renames, ({ from }) => from.name)));
  const kinds = new Set(renames.map(({ from }) => groupKindOf(from)));
  const referencesIn = memoize((groupKind: string) =>
    nameReferencesIn(groupKind).filter(({ to }) => to.some((kind) => kinds.has(kind))),
  );
  for (const resource of resources) {
    for (const reference of referencesIn(resource.groupKind)) {
      for (const path of fieldPathsOf(resource, reference.path)) {
        const candidates = byName.get(resource.text(path) ?? '') ?? [];
        const rename = candidates.find((each) => isMeant(each, resource, path, reference, context));
        if (!rename?.to.name) continue;
        const { name, namespace } = rename.to;
        const message = `follows ${describe(rename.from)} to its new name`;
        editor.set(resource, path, name, message);
        if (reference.hasNamespace && namespace) editor.set(resource, path.with(-1, 'namespace'), namespace, message);
      }
    }
  }
}

function isMeant(
  { from, to }: Rename,
  holder: Resource,
  path: Path,
  reference: NameReference,
  context: FixContext,
): boolean {
  const beside = (key: string): string | undefined => holder.string(path.with(-1, key)) || undefined;
  const homeOf = (id: ObjectId): string | undefined => context.scopes.effectiveNamespace(id, context.namespace.name);
  if (!reference.to.includes(groupKindOf(from)) || ![undefined, from.kind, to.kind].includes(beside('kind')))
    return false;
  const stated = reference.hasNamespace && beside('namespace');
  if (stated) return stated === homeOf(from) || stated === homeOf(to);
  const isAnywhere = [holder.id, to].some((id) => context.scopes.of(id) === 'Cluster');
  return isAnywhere || homeOf(holder.id) === homeOf(to);
}

/** Two that came in as one are the chart's business. */
function refuseCollisions(resources: readonly Resource[], { index }: Editor, context: FixContext): void {
  const seen = new Map<string, Resource>();
  const cameAs = (resource: Resource): string => identityOf(resource, context, index.idsOf(resource)[0]);
  for (const resource of resources.filter(({ id }) => id.name !== undefined)) {
    const identity = identityOf(resource, context);
    const other = seen.get(identity);
    seen.set(identity, resource);
    if (!other || cameAs(other) === cameAs(resource)) continue;
    const both = [other, resource].map(({ original }) => describe(original)).join(' and ');
    resource.fail([], `a patch makes one object of ${both}`, 'Choose another name, or narrow the target.');
  }
}

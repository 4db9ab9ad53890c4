import type { ObjectId } from '../findings/finding.ts';
import { definedKind, isCrd } from './crd.ts';
import { groupKindOf, groupOf, type ObjectView, type TypeMeta } from './group-kind.ts';
import { KNOWN_CRDS } from './known-crds.ts';
import { NEWER_KINDS } from './newer-kinds.ts';
import { RETIRED_KINDS } from './retired-kinds.ts';
import { scopeIn, type Scope } from './scope-table.ts';
import { SERVED_KINDS } from './served-kinds.ts';

/** Gatekeeper makes a kind for each constraint template, always in this group and always cluster-scoped. */
const CONSTRAINTS_GROUP = 'constraints.gatekeeper.sh';

function builtInScope({ apiVersion, kind }: TypeMeta): Scope | undefined {
  const group = groupOf(apiVersion);
  return scopeIn(SERVED_KINDS, group, kind) ?? scopeIn(RETIRED_KINDS, group, kind) ?? scopeIn(NEWER_KINDS, group, kind);
}

export function isBuiltIn(type: TypeMeta): boolean {
  return builtInScope(type) !== undefined;
}

/** The scope of a kind: as the user gave it, or by a CRD among the objects, or from the tables. */
export class Scopes {
  private readonly known = new Map<string, Scope | undefined>();

  constructor(objects: readonly ObjectView[], given: ReadonlyMap<string, Scope>) {
    for (const crd of objects.filter(isCrd)) {
      this.known.set(definedKind(crd), crd.string(['spec', 'scope']) === 'Cluster' ? 'Cluster' : 'Namespaced');
    }
    for (const [groupKind, scope] of given) this.known.set(groupKind, scope);
  }

  of(type: TypeMeta): Scope | undefined {
    const groupKind = groupKindOf(type);
    if (!this.known.has(groupKind)) {
      const group = groupOf(type.apiVersion);
      const custom = group === CONSTRAINTS_GROUP ? 'Cluster' : scopeIn(KNOWN_CRDS, group, type.kind);
      this.known.set(groupKind, builtInScope(type) ?? custom);
    }
    return this.known.get(groupKind);
  }

  /** Helm puts a namespaceless object in the release namespace, and ignores the namespace of a cluster-scoped one. */
  effectiveNamespace(id: ObjectId, releaseNamespace: string | undefined): string | undefined {
    return this.of(id) === 'Cluster' ? undefined : (id.namespace ?? releaseNamespace);
  }
}

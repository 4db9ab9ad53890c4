import { EACH, type Path } from '../../findings/path.ts';
import { CLUSTER_ROLE_BINDING, SERVICE_CLIENTS } from '../../kubernetes/kinds.ts';
import type { Fix, FixContext } from '../fix.ts';
import type { Resource } from '../resource.ts';

export const injectNamespace: Fix = {
  name: 'inject-namespace',
  run(resources, context) {
    for (const resource of resources) {
      injectOwn(resource, context);
      for (const reference of referencesThatNeedOne(resource)) inject(resource, [...reference, 'namespace'], context);
    }
  },
};

function injectOwn(resource: Resource, context: FixContext): void {
  const scope = context.scopes.of(resource.id);
  if (scope === 'Cluster' || !inject(resource, ['metadata', 'namespace'], context) || scope) return;
  const kind = resource.groupKind;
  const remedy = `Confirm it with --scope ${kind}=Namespaced, or correct it with --scope ${kind}=Cluster.`;
  resource.warn(undefined, `the scope of ${kind} is unknown, so it was taken as namespaced`, remedy);
}

function inject(resource: Resource, path: Path, context: FixContext): boolean {
  if (resource.has(path) && resource.string(path) !== '') return false;
  const namespace = context.namespace.required();
  resource.set(path, namespace, `set the namespace to ${namespace}`);
  return true;
}

/** A RoleBinding's subject is not among them: it takes the binding's namespace. */
function referencesThatNeedOne(resource: Resource): Path[] {
  if (resource.groupKind === CLUSTER_ROLE_BINDING) {
    return resource.find(['subjects', EACH]).filter((path) => resource.string([...path, 'kind']) === 'ServiceAccount');
  }
  return (SERVICE_CLIENTS.get(resource.groupKind) ?? []).flatMap((client) => resource.find([...client, 'service']));
}

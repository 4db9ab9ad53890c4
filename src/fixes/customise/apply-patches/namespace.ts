// A kustomization's `namespace`. It may fill in the release namespace; taking objects out of another is --move's work.
import { Failure } from '../../../findings/failure.ts';
import { EACH, type Path } from '../../../findings/path.ts';
import { SERVICE_CLIENTS } from '../../../kubernetes/kinds.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import type { Editor } from './editor.ts';
import type { NamespaceStep } from './options.ts';

export function fillNamespace(
  { namespace, origin, isOfAdded }: NamespaceStep,
  editor: Editor,
  context: FixContext,
): void {
  const location = origin.locate();
  const release = isOfAdded ? namespace : context.namespace.required();
  if (namespace !== release) {
    const remedy = `Install into ${namespace}, or take "namespace" out and give --move ${release}=${namespace}.`;
    throw new Failure(`the namespace ${namespace} is not the release's, which is ${release}`, remedy, { location });
  }
  for (const resource of editor.index.staying) {
    for (const path of overwrittenIn(resource, context)) {
      const other = resource.text(path);
      if (other && other !== namespace) {
        const remedy = `Take "namespace" out, and give --move ${other} if that is what you want. It moves the references too.`;
        resource.fail(path, `the namespace at ${location} would take this out of ${other}`, remedy);
      }
      editor.set(resource, path, namespace, `namespace set by ${location}`);
    }
  }
}

/** The fields that kustomize sets to the namespace. */
function overwrittenIn(resource: Resource, { scopes }: FixContext): Path[] {
  const { groupKind } = resource;
  if (groupKind === 'Namespace') return [['metadata', 'name']];
  const isBinding = groupKind.endsWith('RoleBinding.rbac.authorization.k8s.io');
  const subjects = isBinding ? resource.find(['subjects', EACH]) : [];
  // A webhook's Service follows the object that it names.
  const clients = groupKind.includes('WebhookConfiguration') ? [] : (SERVICE_CLIENTS.get(groupKind) ?? []);
  return [
    ...(scopes.of(resource.id) === 'Cluster' ? [] : [['metadata']]),
    ...subjects.filter((subject) => resource.string([...subject, 'name']) === 'default'),
    ...clients.flatMap((client) => resource.find([...client, 'service'])),
  ].map((holder) => [...holder, 'namespace']);
}

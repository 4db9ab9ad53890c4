import { EACH, type Path } from '../findings/path.ts';
import { CLUSTER_ROLE_BINDING, SERVICE_CLIENTS } from './kinds.ts';

const SUBJECTS: readonly Path[] = [['subjects', EACH, 'namespace']];

const FIELDS = new Map<string, readonly Path[]>([
  ['Namespace', [['metadata', 'name']]],
  ['PersistentVolume', [['spec', 'claimRef', 'namespace']]],
  ['RoleBinding.rbac.authorization.k8s.io', SUBJECTS],
  [CLUSTER_ROLE_BINDING, SUBJECTS],
  [
    'FlowSchema.flowcontrol.apiserver.k8s.io',
    [['spec', 'rules', EACH, 'subjects', EACH, 'serviceAccount', 'namespace']],
  ],
  ['ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io', [['spec', 'paramRef', 'namespace']]],
  ...[...SERVICE_CLIENTS].map(
    ([kind, clients]) => [kind, clients.map((client) => [...client, 'service', 'namespace'])] as const,
  ),
]);

/** Where charts write a namespace's name in a built-in kind, besides `metadata.namespace`. The patterns may hold EACH. */
export function namespaceFieldsOf(groupKind: string): readonly Path[] {
  return FIELDS.get(groupKind) ?? [];
}

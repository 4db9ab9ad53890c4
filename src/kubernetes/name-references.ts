// The fields that name another object, and that kustomize updates when a patch renames it.
import { fieldPath } from './label-paths.ts';
import { isFields, type Value } from '../yaml/value.ts';
import { POD_SPECS } from './pod-specs.ts';

export interface NameReference {
  /** The kinds of object that it can name. A `kind` beside the name narrows them. */
  readonly to: readonly string[];
  /** A list on the way, or at the end, stands for each of its items. */
  readonly path: readonly string[];
  /** Whether a `namespace` beside the name says where the object is. */
  readonly hasNamespace?: true;
}

type Row = readonly [to: string, path: string, hasNamespace?: true];

const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';
const STORAGE_CLASS = 'StorageClass.storage.k8s.io';

const IN_CONTAINER: readonly Row[] = [
  ['ConfigMap', 'env/valueFrom/configMapKeyRef/name'],
  ['ConfigMap', 'envFrom/configMapRef/name'],
  ['Secret', 'env/valueFrom/secretKeyRef/name'],
  ['Secret', 'envFrom/secretRef/name'],
];

const READ_BY_POD: readonly Row[] = [
  ...['containers', 'initContainers'].flatMap((list) => IN_CONTAINER.map(([to, path]): Row => [to, `${list}/${path}`])),
  ['ConfigMap', 'volumes/configMap/name'],
  ['ConfigMap', 'volumes/projected/sources/configMap/name'],
  ['Secret', 'volumes/secret/secretName'],
  ['Secret', 'volumes/projected/sources/secret/name'],
];

const IN_POD_SPEC: readonly Row[] = [
  ...READ_BY_POD,
  ['Secret', 'imagePullSecrets/name'],
  ['ServiceAccount', 'serviceAccountName'],
  ['PersistentVolumeClaim', 'volumes/persistentVolumeClaim/claimName'],
  ['PriorityClass.scheduling.k8s.io', 'priorityClassName'],
];

const IN_INGRESS: readonly Row[] = [
  ['Service', 'spec/rules/http/paths/backend/service/name'],
  ['Service', 'spec/rules/http/paths/backend/serviceName'],
  ['Service', 'spec/defaultBackend/service/name'],
  ['Service', 'spec/backend/serviceName'],
  ['Secret', 'spec/tls/secretName'],
  ['Secret', 'metadata/annotations/ingress.kubernetes.io\\/auth-secret'],
  ['Secret', 'metadata/annotations/nginx.ingress.kubernetes.io\\/auth-secret'],
  ['Secret', 'metadata/annotations/nginx.ingress.kubernetes.io\\/auth-tls-secret'],
  ['ConfigMap', 'metadata/annotations/nginx.ingress.kubernetes.io\\/fastcgi-params-configmap'],
  ['IngressClass.networking.k8s.io', 'spec/ingressClassName'],
];

const IN_BINDING: readonly Row[] = [
  [`Role.${RBAC} ClusterRole.${RBAC}`, 'roleRef/name'],
  ['ServiceAccount', 'subjects/name', true],
];

const IN_WEBHOOKS: readonly Row[] = [['Service', 'webhooks/clientConfig/service/name', true]];

const ROWS: Readonly<Record<string, readonly Row[]>> = {
  'HorizontalPodAutoscaler.autoscaling': [
    ['Deployment.apps StatefulSet.apps ReplicaSet.apps ReplicationController', 'spec/scaleTargetRef/name'],
  ],
  'StatefulSet.apps': [
    ['Service', 'spec/serviceName'],
    [STORAGE_CLASS, 'spec/volumeClaimTemplates/spec/storageClassName'],
  ],
  'Ingress.networking.k8s.io': IN_INGRESS,
  'Ingress.extensions': IN_INGRESS,
  ServiceAccount: [['Secret', 'imagePullSecrets/name']],
  [`Role.${RBAC}`]: [['ConfigMap Secret', 'rules/resourceNames']],
  [`ClusterRole.${RBAC}`]: [['ConfigMap Secret PersistentVolume', 'rules/resourceNames']],
  [`RoleBinding.${RBAC}`]: IN_BINDING,
  [`ClusterRoleBinding.${RBAC}`]: IN_BINDING,
  [`MutatingWebhookConfiguration.${ADMISSION}`]: IN_WEBHOOKS,
  [`ValidatingWebhookConfiguration.${ADMISSION}`]: IN_WEBHOOKS,
  [`ValidatingAdmissionPolicyBinding.${ADMISSION}`]: [[`ValidatingAdmissionPolicy.${ADMISSION}`, 'spec/policyName']],
  'APIService.apiregistration.k8s.io': [['Service', 'spec/service/name', true]],
  'Service.serving.knative.dev': [['Secret', 'spec/template/spec/containers/env/valueFrom/secretKeyRef/name']],
  [STORAGE_CLASS]: ['secretName', 'adminSecretName', 'userSecretName', 'secretRef'].map((key) => [
    'Secret',
    `parameters/${key}`,
  ]),
  PersistentVolume: [
    [STORAGE_CLASS, 'spec/storageClassName'],
    ['Secret', 'spec/azureFile/secretName'],
  ],
  PersistentVolumeClaim: [
    [STORAGE_CLASS, 'spec/storageClassName'],
    ['PersistentVolume', 'spec/volumeName'],
  ],
};

export function nameReferencesIn(groupKind: string): NameReference[] {
  const podSpec = POD_SPECS.get(groupKind)?.join('/');
  const inPod = podSpec ? IN_POD_SPEC.map(([to, path]): Row => [to, `${podSpec}/${path}`]) : [];
  const own = Object.hasOwn(ROWS, groupKind) ? (ROWS[groupKind] ?? []) : [];
  return [...inPod, ...own].map(([to, path, hasNamespace]) => ({
    to: to.split(' '),
    path: fieldPath(path),
    hasNamespace,
  }));
}

/** The ConfigMaps and Secrets whose data reaches a pod's containers, as variables or as files. */
export function configReadBy(podSpec: Value | undefined): { kind: string; name: string }[] {
  const below = (value: Value | undefined, key: string): Value[] =>
    isFields(value) ? [value[key] ?? null].flat() : [];
  return READ_BY_POD.flatMap(([kind, path]) =>
    fieldPath(path)
      .reduce<Value[]>((values, key) => values.flatMap((value) => below(value, key)), [podSpec ?? null])
      .flatMap((name) => (typeof name === 'string' ? { kind, name } : [])),
  );
}

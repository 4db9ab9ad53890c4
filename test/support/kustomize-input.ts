// A release with something for each field and selector of a kustomization to find, and to pass over.
import { yamlOf } from './kustomize.ts';

const RBAC = 'rbac.authorization.k8s.io';
const labels = { app: 'web' };
const selector = { matchLabels: labels };
const term = { topologyKey: 'zone', labelSelector: selector };
const affinity = {
  requiredDuringSchedulingIgnoredDuringExecution: [term, { topologyKey: 'host' }],
  preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: term }],
};
const pod = {
  serviceAccountName: 'web',
  priorityClassName: 'high',
  imagePullSecrets: [{ name: 'keys' }],
  securityContext: { runAsUser: 1, fsGroup: 2 },
  tolerations: [{ key: 'a' }],
  affinity: { podAffinity: affinity, podAntiAffinity: affinity },
  topologySpreadConstraints: [{ ...term, whenUnsatisfiable: 'DoNotSchedule', maxSkew: 1 }],
  initContainers: [{ name: 'init', image: 'busybox@sha256:aa', envFrom: [{ secretRef: { name: 'keys' } }] }],
  containers: [
    {
      name: 'web',
      image: 'nginx:1',
      args: ['a', 'b'],
      env: [
        { name: 'A', value: '1' },
        { name: 'B', valueFrom: { configMapKeyRef: { name: 'settings', key: 'a' } } },
      ],
      ports: [{ containerPort: 80 }, { containerPort: 81 }],
    },
    { name: 'proxy', image: 'example.com:5000/nginx-proxy:2@sha256:bb' },
  ],
  volumes: [
    { name: 'a', configMap: { name: 'settings' } },
    { name: 'b', projected: { sources: [{ secret: { name: 'keys' } }, { configMap: { name: 'settings' } }] } },
    { name: 'c', persistentVolumeClaim: { claimName: 'data' } },
    { name: 'd', image: { reference: 'nginx:3' } },
  ],
};
const template = { metadata: { labels }, spec: pod };
const small = { spec: { containers: [{ name: 'job', image: 'nginx' }] } };
const peers = [{ podSelector: selector }, { ipBlock: { cidr: '10.0.0.0/8' } }];
const ports = [
  { name: 'dns', port: 53, protocol: 'TCP' },
  { name: 'udp', port: 53, protocol: 'UDP' },
  { name: 'http', port: 80, protocol: 'TCP', targetPort: '8o' },
];
const backend = { service: { name: 'web' } };

const rows: [string, string, object, object?][] = [
  [
    'apps/v1',
    'Deployment',
    { name: 'web', labels: { app: 'web', rank: '3' }, finalizers: ['a', 'b'] },
    { spec: { replicas: 1, selector, template } },
  ],
  [
    'apps/v1',
    'Deployment',
    { name: 'web-2', namespace: 'team-a', labels: { app: 'api' }, annotations: { team: 'x' } },
    { spec: { template: small } },
  ],
  [
    'apps/v1',
    'StatefulSet',
    { name: 'db' },
    { spec: { serviceName: 'web', template, volumeClaimTemplates: [{ spec: { storageClassName: 'fast' } }] } },
  ],
  ['apps/v1', 'DaemonSet', { name: 'agent' }, { spec: { template } }],
  ['apps/v1', 'ReplicaSet', { name: 'set' }, { spec: { template: small } }],
  ['v1', 'ReplicationController', { name: 'old' }, { spec: { template: small } }],
  ['v1', 'Pod', { name: 'test', annotations: { 'helm.sh/hook': 'test' } }, { spec: pod }],
  ['batch/v1', 'Job', { name: 'once' }, { spec: { selector, template: small } }],
  ['batch/v1beta1', 'CronJob', { name: 'nightly' }, { spec: { jobTemplate: { spec: { selector, template } } } }],
  ['v1', 'Service', { name: 'web' }, { spec: { ports } }],
  ['policy/v1', 'PodDisruptionBudget', { name: 'web' }, { spec: { selector } }],
  [
    'networking.k8s.io/v1',
    'NetworkPolicy',
    { name: 'web' },
    { spec: { podSelector: selector, ingress: [{ from: peers }], egress: [{ to: peers }] } },
  ],
  [
    'networking.k8s.io/v1',
    'Ingress',
    { name: 'web' },
    { spec: { tls: [{ secretName: 'keys' }], rules: [{ http: { paths: [{ backend }] } }] } },
  ],
  [
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    { name: 'web' },
    { spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' } } },
  ],
  ['v1', 'ConfigMap', { name: 'settings' }, { data: { a: '1', 'a/b~c': 'x' } }],
  ['v1', 'Secret', { name: 'keys' }, { stringData: { a: 'b' } }],
  ['v1', 'ServiceAccount', { name: 'web' }],
  ['v1', 'PersistentVolumeClaim', { name: 'data' }, { spec: { storageClassName: 'fast' } }],
  ['storage.k8s.io/v1', 'StorageClass', { name: 'fast' }],
  ['scheduling.k8s.io/v1', 'PriorityClass', { name: 'high' }],
  [
    `${RBAC}/v1`,
    'ClusterRole',
    { name: 'web' },
    { rules: [{ resources: ['configmaps'], resourceNames: ['settings', 'other'] }] },
  ],
  [
    `${RBAC}/v1`,
    'RoleBinding',
    { name: 'web' },
    {
      roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'web' },
      subjects: [
        { kind: 'ServiceAccount', name: 'web' },
        { kind: 'ServiceAccount', name: 'default' },
        { kind: 'ServiceAccount', name: 'web', namespace: 'far' },
      ],
    },
  ],
  [
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    { name: 'web' },
    { webhooks: [{ name: 'a', clientConfig: backend }] },
  ],
  ['example.com/v1', 'Widget', { name: 'web' }, { spec: { image: 'nginx', pod: small.spec, list: [{ name: 'a' }] } }],
];

export const RELEASE = rows
  .map(([apiVersion, kind, metadata, rest]) => `---\n${yamlOf({ apiVersion, kind, metadata, ...rest })}`)
  .join('');

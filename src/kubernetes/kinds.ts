import { EACH, type Path } from '../findings/path.ts';
import { CONVERSION_CLIENT, CRD, V1BETA1_CONVERSION_CLIENT } from './crd.ts';

export const CLUSTER_ROLE_BINDING = 'ClusterRoleBinding.rbac.authorization.k8s.io';
export const VOLUME_CLAIM = 'PersistentVolumeClaim';
export const STATEFUL_SET = 'StatefulSet.apps';

/** The kinds that replace their pods when their pod template changes. */
export const ROLLING_KINDS: ReadonlySet<string> = new Set(['Deployment.apps', STATEFUL_SET, 'DaemonSet.apps']);

/** `Delete` here makes a StatefulSet the owner of its claims, so that they are deleted with it. */
export const WHEN_DELETED: Path = ['spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted'];

export const WEBHOOK_CONFIGURATIONS: readonly string[] = [
  'MutatingWebhookConfiguration.admissionregistration.k8s.io',
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
];

/** The kinds whose deletion takes data with it. The guard, --protect, a rollback and the fixes for Argo CD all go by this. */
export const DATA_KINDS: ReadonlySet<string> = new Set(['Namespace', CRD, 'PersistentVolume', VOLUME_CLAIM]);

/** Where an object tells the API server to call a Service: maps with a `service` and a `caBundle`. */
export const SERVICE_CLIENTS: ReadonlyMap<string, readonly Path[]> = new Map([
  ...WEBHOOK_CONFIGURATIONS.map((kind): [string, Path[]] => [kind, [['webhooks', EACH, 'clientConfig']]]),
  ['APIService.apiregistration.k8s.io', [['spec']]],
  [CRD, [CONVERSION_CLIENT, V1BETA1_CONVERSION_CLIENT]],
]);

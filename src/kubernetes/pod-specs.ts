import type { Path } from '../findings/path.ts';
import { groupOf } from './group-kind.ts';

const IN_TEMPLATE: Path = ['spec', 'template', 'spec'];

/** Where Kubernetes' own kinds hold a pod spec. The pod's metadata stands beside it. */
export const POD_SPECS: ReadonlyMap<string, Path> = new Map([
  ['Pod', ['spec']],
  ['PodTemplate', ['template', 'spec']],
  ['ReplicationController', IN_TEMPLATE],
  ['Deployment.apps', IN_TEMPLATE],
  ['Deployment.extensions', IN_TEMPLATE],
  ['ReplicaSet.apps', IN_TEMPLATE],
  ['ReplicaSet.extensions', IN_TEMPLATE],
  ['DaemonSet.apps', IN_TEMPLATE],
  ['DaemonSet.extensions', IN_TEMPLATE],
  ['StatefulSet.apps', IN_TEMPLATE],
  ['Job.batch', IN_TEMPLATE],
  ['CronJob.batch', ['spec', 'jobTemplate', ...IN_TEMPLATE]],
]);

export const CONTAINER_LISTS: readonly string[] = ['initContainers', 'containers'];

/** The kinds whose pods must have `restartPolicy: Always`, and no deadline. */
export function runsForever(groupKind: string): boolean {
  return POD_SPECS.has(groupKind) && !/^Pod|\.batch$/.test(groupKind);
}

const PROMETHEUS_POD_FIELDS: readonly string[] = [
  'affinity',
  'imagePullSecrets',
  'nodeSelector',
  'priorityClassName',
  'securityContext',
  'tolerations',
  'topologySpreadConstraints',
];

/** Kinds that hold no pod spec, but whose operator copies these fields of their `spec` into its pods. */
export const POD_FIELDS_IN_SPEC: ReadonlyMap<string, readonly string[]> = new Map([
  ['Alertmanager.monitoring.coreos.com', PROMETHEUS_POD_FIELDS],
  ['Prometheus.monitoring.coreos.com', PROMETHEUS_POD_FIELDS],
  ['PrometheusAgent.monitoring.coreos.com', PROMETHEUS_POD_FIELDS],
  ['ThanosRuler.monitoring.coreos.com', PROMETHEUS_POD_FIELDS],
]);

const POLICY_GROUP = /(?:^|\.)(?:kyverno\.io|gatekeeper\.sh|kubewarden\.io|sigstore\.dev)$/;

/** An admission policy describes pods and images in order to match them. It runs none. */
export function isPolicy(apiVersion: string): boolean {
  return POLICY_GROUP.test(groupOf(apiVersion));
}

/** Below these keys a custom resource describes other objects: a part of one, or a pattern for one. */
export const DESCRIBING_KEY =
  /^(?:rules|match|pattern|anyPattern|overlays?|patch(?:es)?(?:[A-Z]\w*)?|\w+Patch(?:es)?|openAPIV3Schema|schema)$/;

// Kinds that hold no pod template, and where their operators take the labels and annotations of the pods that they make.
import { EACH, type Path } from '../findings/path.ts';

/** One set of pods. A map that is undefined has no field. */
export interface OperatorPods {
  /** The map that describes them, which may hold EACH. Where it is absent, there are no such pods. */
  readonly part: Path;
  /** From the part. `inherited` says that the pods get the labels of the object itself. */
  readonly labels?: Path | 'inherited';
  readonly annotations?: Path;
}

function under(metadata: Path, ...parts: Path[]): OperatorPods[] {
  return (parts.length > 0 ? parts : [[]]).map((part) => ({
    part: ['spec', ...part],
    labels: [...metadata, 'labels'],
    annotations: [...metadata, 'annotations'],
  }));
}

const POD_METADATA = ['podMetadata'];
const STRIMZI = ['template', 'pod', 'metadata'];
const ELASTIC = ['podTemplate', 'metadata'];

const ROWS: readonly (readonly [group: string, kinds: string, readonly OperatorPods[]])[] = [
  ['monitoring.coreos.com', 'Alertmanager Prometheus PrometheusAgent ThanosRuler', under(POD_METADATA)],
  ['monitoring.grafana.com', 'GrafanaAgent', under(POD_METADATA)],
  ['operator.victoriametrics.com', 'VMAgent VMAlert VMAlertmanager VMAuth VMSingle', under(POD_METADATA)],
  ['operator.victoriametrics.com', 'VMCluster', under(POD_METADATA, ['vminsert'], ['vmselect'], ['vmstorage'])],
  ['postgresql.cnpg.io', 'Cluster', under(['inheritedMetadata'])],
  [
    'opentelemetry.io',
    'OpAMPBridge OpenTelemetryCollector TargetAllocator',
    [{ part: ['spec'], labels: 'inherited', annotations: ['podAnnotations'] }],
  ],
  ['ceph.rook.io', 'CephCluster', [{ part: ['spec'], labels: ['labels', 'all'], annotations: ['annotations', 'all'] }]],
  ['ceph.rook.io', 'CephFilesystem', under([], ['metadataServer'])],
  ['ceph.rook.io', 'CephNFS', under([], ['server'])],
  ['ceph.rook.io', 'CephObjectStore', under([], ['gateway'])],
  ['ceph.rook.io', 'CephFilesystemMirror CephRBDMirror', under([])],
  [
    'kafka.strimzi.io',
    'Kafka',
    under(STRIMZI, ['kafka'], ['zookeeper'], ['entityOperator'], ['kafkaExporter'], ['cruiseControl']),
  ],
  ['kafka.strimzi.io', 'KafkaBridge KafkaConnect KafkaMirrorMaker2', under(STRIMZI)],
  // A pool's own template takes the place of its Kafka's, so none is made here.
  ['kafka.strimzi.io', 'KafkaNodePool', under(['metadata'], ['template', 'pod'])],
  ['elasticsearch.k8s.elastic.co', 'Elasticsearch', under(ELASTIC, ['nodeSets', EACH])],
  ['kibana.k8s.elastic.co', 'Kibana', under(ELASTIC)],
  ['acid.zalan.do', 'postgresql', [{ part: ['spec'], annotations: ['podAnnotations'] }]],
];

export const OPERATOR_PODS: ReadonlyMap<string, readonly OperatorPods[]> = new Map(
  ROWS.flatMap(([group, kinds, pods]) => kinds.split(' ').map((kind) => [`${kind}.${group}`, pods] as const)),
);

/** For a kind with no row, whose object has this map already. */
export const BY_CONVENTION: readonly OperatorPods[] = under(POD_METADATA);

/** Keys of a `spec` that tell of pods. */
export const SIGNS_OF_PODS: readonly string[] = [
  'affinity',
  'image',
  'podAnnotations',
  'podLabels',
  'podTemplate',
  'replicas',
  'tolerations',
];

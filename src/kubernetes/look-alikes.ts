// What looks like a reference to a Kubernetes namespace and is none. All of it gets a warning instead of an edit.
import { EACH, type Pattern } from '../findings/path.ts';

/** Systems with namespaces of their own. */
const SYSTEMS =
  'vault|bao|rados|rbd|consul|nomad|temporal|pulsar|containerd|aerospike|cloudwatch|statsd|event.?hubs?|service.?bus';

/** These prefix their keys with one. A map of such a name may well refer to their Service, so only a joined name counts. */
const STORES = 'redis|sidekiq|resque|cache|memcached?|xml';

/** The name of a key, variable or flag for such a namespace, or for a prefix of metrics' names. */
export const FOREIGN_NAME = new RegExp(
  `(?:${SYSTEMS}|${STORES}|metrics?|otel.?service|consul.?destination)[-_.]?namespaces?$|(?:^|opentelemetry\\.io/)service\\.namespace$|^(?:vault|consul)\\.hashicorp\\.com/(?:service-)?namespace$`,
  'i',
);

/** Fields that only their place shows to be foreign. A `secretRef.namespace` further down is Kubernetes' again. */
export const FOREIGN_FIELDS: readonly Pattern[] = [
  [new RegExp(`^(?:hashicorp|open|azure|aws)?(?:${SYSTEMS})$`, 'i'), 'namespace'],
  ['vault', 'auth', 'namespace'],
  [/^(?:parameters|volumeAttributes)$/, 'poolNamespace'],
  // An OpenTelemetry collector's prefixes for the names of metrics.
  [/^(?:exporters|connectors)$/, /^(?:prometheus(?:remotewrite)?|awsemf|spanmetrics)(?:\/|$)/, 'namespace'],
];

/** API groups whose `spec.namespace` is that of the system which they configure. */
export const FOREIGN_GROUPS: readonly string[] = ['secrets.hashicorp.com', 'vault.upbound.io'];

/** A scaler's `metadata.namespace` is the scaled system's, but for those that read from the cluster. */
export const SCALER_NAMESPACE: Pattern = ['triggers', EACH, 'metadata', 'namespace'];
export const FOREIGN_SCALER = /^(?:aws|azure|huawei|temporal|pulsar)/;

/** `NAMESPACE_LABEL` and `--namespace-prefix` say something about a namespace, and do not name one. */
export const ABOUT_A_NAMESPACE =
  /namespaces?[-_.]?(?:labels?|annotations?|prefix|suffix|keys?|tags?|mode|policy|strategy|file|path|dir)(?:[-_.]?(?:key|name))?$/i;

/** A flag that takes no value, so that the word after it is an operand. */
export const BOOLEAN_FLAG =
  /(?:^--?|[-.])(?:all|create|delete|enable|disable|no|is)[-.](?:[\w.]{1,32}-){0,3}namespace|^--?(?:single|multi|cross|same|per)-namespace|namespaced$|-(?:scoped|only|enabled)$/i;

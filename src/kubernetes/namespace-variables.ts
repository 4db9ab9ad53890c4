// Which variables surely hold a Kubernetes namespace. Any program may have namespaces of its own (Redis, Sidekiq, a
// metrics prefix), so this lists the words that say Kubernetes, and not those that say something else.

/** One of these says it, whatever stands before: `VAULT_K8S_NAMESPACE`. */
const SURE =
  'K8S|KUBE|KUBERNETES|HELM|TILLER|PODS?|OPERATOR|WATCH|WATCHED|LEADER_?ELECT(?:ION)?|CONFIG_?MAPS?|SERVICE_?ACCOUNT|STATEFUL_?SET|DAEMON_?SET';
/** These say it only where no other word does: `LOCK_NAMESPACE`, and not `REDIS_LOCK_NAMESPACE`. */
const USUAL =
  'MY|OWN|CURRENT|RELEASE|INSTALL|INSTALLATION|SYSTEM|TARGET|CONTROLLER|CONTROL_PLANE|WEBHOOK|DEPLOYMENT|INGRESS|SECRETS?|LEASE|LOCK|RESOURCES?';

const OF_KUBERNETES = new RegExp(`(?:^|(?:^|_)(?:${SURE})_)(?:(?:${USUAL})_){0,4}NAMESPACES?(?:_NAMES?|_TO_WATCH)?$`);

/** The name may be in any case: `podNamespace`, `kubernetes.namespace`. */
export function isNamespaceVariable(name: string): boolean {
  const words = name
    .slice(-256)
    .replace(/(?<=[a-z\d])(?=[A-Z][a-z])/g, '_')
    .replace(/[-._]+/g, '_');
  return OF_KUBERNETES.test(words.toUpperCase());
}

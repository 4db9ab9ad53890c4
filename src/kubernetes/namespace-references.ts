// Where a manifest names a namespace, and what only looks as if it did.
import { EACH, type Pattern } from '../findings/path.ts';

/** A field whose whole value is a namespace. */
export interface FieldReference {
  readonly tail: Pattern;
  /** A key of the map `up` steps above the value, which must be, or list, a string that fits. */
  readonly beside?: { readonly up: number; readonly key: string; readonly fits: RegExp };
  /** It picks namespaces by name, so it counts even in a label selector, and never moves a system namespace. */
  readonly selector?: true;
}

const SELECTOR = /namespaceSelector$/i;
const NAMESPACE_KEY = /namespaces?$/i;

export const FIELD_REFERENCES: readonly FieldReference[] = [
  { tail: [NAMESPACE_KEY] },
  { tail: [NAMESPACE_KEY, EACH] },
  { tail: ['env', EACH, 'value'], beside: { up: 1, key: 'name', fits: /namespace/i } },
  // Agents are let read the namespace kube-system because its UID identifies the cluster.
  { tail: ['resourceNames', EACH], beside: { up: 2, key: 'resources', fits: /^namespaces(?:\/|$)/ }, selector: true },
  { tail: [SELECTOR, 'matchNames', EACH], selector: true },
  { tail: [SELECTOR, 'matchLabels', 'kubernetes.io/metadata.name'], selector: true },
  {
    tail: [SELECTOR, 'matchExpressions', EACH, 'values', EACH],
    beside: { up: 2, key: 'key', fits: /^kubernetes\.io\/metadata\.name$/ },
    selector: true,
  },
];

/**
 * A namespace inside a longer string. `before` is tried where the name starts and `after` where it ends. They are
 * sticky and their repeats are bounded, so each mention costs the same however long the string is.
 */
export interface TextReference {
  readonly before: RegExp;
  readonly after: RegExp;
  /** The kind of the object whose name a group in `before` or `after` captures. */
  readonly names?: 'Service' | 'ServiceAccount';
  /** It is a reference only if that Service moves with us, and the two words stand where a host would. */
  readonly isShortHost?: true;
}

export const TEXT_REFERENCES: readonly TextReference[] = [
  // Not the key of a property, as in `app.OLD.svc.enabled=true`.
  { before: /(?<=([\w-]{0,63})\.)/y, after: /\.svc(?![\w-])(?!\.(?!cluster\.)[\w.-]{1,64} ?=)/y, names: 'Service' },
  { before: /(?<!\.)/y, after: /\.svc\.cluster\.local(?![\w-])/y },
  { before: /(?<=([\w-]{1,64})\.)/y, after: /(?!\.[\w$%{*-])/y, names: 'Service', isShortHost: true },
  { before: /(?<=system:serviceaccount:)/y, after: /:([\w.-]{0,253})/y, names: 'ServiceAccount' },
  { before: /(?<=system:serviceaccounts:)/y, after: /(?:)/y },
];

export const ARGUMENT: Pattern = [/^(?:args|command)$|Args$/, EACH];
/** An argument whose value is the next one. */
export const NAMESPACE_FLAG = /^--?[\w.-]{0,64}namespace[\w.-]{0,64}$/i;
/** The same with its value, alone or in a script. It captures the flag and what joins the two. */
export const NAMESPACE_FLAG_IN_TEXT: TextReference = {
  before: /(?<=(?:^|[\s"'])(--?[\w.-]{0,64}namespace[\w.-]{0,64})([= ])["']?)/iy,
  after: /$|[\s"';]/y,
};

/** A list of namespaces to leave out is a selector by another name. */
export const EXCLUSION = /exclu|exempt|ignor|skip|deny|denied|blacklist|blocklist/i;

/** Every cluster has these, so a selector that names one means the cluster's and not the chart's. */
export function isSystemNamespace(name: string): boolean {
  return name === 'default' || name.startsWith('kube-');
}

/** Values that never change, whatever they hold. The first row that fits counts. */
export const FIXED_VALUES: readonly { readonly tail: Pattern; readonly is: 'label' | 'image' | 'name' | undefined }[] =
  [
    // The name of a user or group can be `system:serviceaccount:…`.
    { tail: ['subjects', EACH, 'name'], is: undefined },
    { tail: [/labels$|selector$/i, /^/], is: 'label' },
    { tail: ['matchExpressions', EACH, 'values', EACH], is: 'label' },
    { tail: [/(?:^i|I)mage(?:Name)?$|^repository$/], is: 'image' },
    {
      tail: [/^(?:name|generateName|(?:secret|claim|service|serviceAccount|\w{1,32}Class)Name|serviceAccount)$/],
      is: 'name',
    },
    { tail: [/^(?:apiVersion|apiGroup|group|kind)$/], is: 'name' },
    { tail: [/^(?:apiGroups|resources)$/, EACH], is: 'name' },
  ];

/** What the cluster itself keeps in its own namespaces, as `Kind namespace/name`. It stays, and so do references to it. */
export const CLUSTER_OWNED: ReadonlySet<string> = new Set([
  'Service default/kubernetes',
  'Service kube-system/kube-dns',
  'ConfigMap kube-system/extension-apiserver-authentication',
  'Role kube-system/extension-apiserver-authentication-reader',
]);

/** Accounts in `kube-system` that Kubernetes' own components run as, unless the chart makes one of the name. */
export const CONTROL_PLANE_ACCOUNT =
  /^(?:coredns|kube-dns|kube-proxy|kube-scheduler|kube-controller-manager|horizontal-pod-autoscaler|generic-garbage-collector|persistent-volume-binder|pod-garbage-collector|(?:attachdetach|cronjob|daemon-set|deployment|disruption|endpoint|endpointslice|job|namespace|node|replicaset|replication|resourcequota|service|service-account|statefulset)-controller)$/;

/** Fields for people, or for the file system. */
export const PROSE_FIELDS: readonly Pattern[] = [
  [/(?:^|[/.])(?:description|summary|message|title|subject|displayName)$/],
  [/^(?:mountPath|subPath|workingDir)$/],
  ['keywords', EACH],
];

/** Says that the text near a mention is about a namespace. */
export const NAMESPACE_HINT = /namespace|(?<![a-z])ns(?![a-z])|(?<!\S)-n\s/i;

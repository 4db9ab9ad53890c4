// What Kubernetes says of a pod's security settings, and what its Pod Security level "restricted" allows.

/** A container has these from its pod's `securityContext`, unless it sets them itself. */
export const INHERITED_SECURITY: ReadonlySet<string> = new Set([
  'appArmorProfile',
  'runAsGroup',
  'runAsNonRoot',
  'runAsUser',
  'seLinuxOptions',
  'seccompProfile',
  'windowsOptions',
]);

/** The API server refuses these in a pod whose `os.name` is `windows`. */
export const LINUX_SECURITY: ReadonlySet<string> = new Set([
  'allowPrivilegeEscalation',
  'appArmorProfile',
  'capabilities',
  'fsGroup',
  'fsGroupChangePolicy',
  'privileged',
  'procMount',
  'readOnlyRootFilesystem',
  'runAsGroup',
  'runAsUser',
  'seLinuxChangePolicy',
  'seLinuxOptions',
  'seccompProfile',
  'supplementalGroups',
  'supplementalGroupsPolicy',
  'sysctls',
]);

/** OpenShift gives each namespace a range of IDs, and fills these in as it admits a pod. */
export const OPENSHIFT_IDS: readonly string[] = ['runAsUser', 'runAsGroup', 'fsGroup'];

export const HOST_NAMESPACES: readonly string[] = ['hostNetwork', 'hostPID', 'hostIPC'];

/** Pairs of settings that the API server refuses in one pod. */
export const EXCLUSIVE_POD_FIELDS: readonly Readonly<Record<string, boolean>>[] = [
  { shareProcessNamespace: true, hostPID: true },
  ...HOST_NAMESPACES.map((key) => ({ hostUsers: false, [key]: true })),
];

export const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

/** As of Kubernetes 1.34. */
export const RESTRICTED = {
  capabilities: ['NET_BIND_SERVICE'],
  profileTypes: ['RuntimeDefault', 'Localhost'],
  seLinuxTypes: ['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t'],
  sysctls: [
    'kernel.shm_rmid_forced',
    'net.ipv4.ip_local_port_range',
    'net.ipv4.ip_local_reserved_ports',
    'net.ipv4.ip_unprivileged_port_start',
    'net.ipv4.ping_group_range',
    'net.ipv4.tcp_fin_timeout',
    'net.ipv4.tcp_keepalive_intvl',
    'net.ipv4.tcp_keepalive_probes',
    'net.ipv4.tcp_keepalive_time',
    'net.ipv4.tcp_rmem',
    'net.ipv4.tcp_syncookies',
    'net.ipv4.tcp_wmem',
  ],
  volumeTypes: [
    'configMap',
    'csi',
    'downwardAPI',
    'emptyDir',
    'ephemeral',
    'image',
    'persistentVolumeClaim',
    'projected',
    'secret',
  ],
} satisfies Record<string, string[]>;

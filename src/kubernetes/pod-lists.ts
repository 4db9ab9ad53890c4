// How the parts of a pod spec combine. The schema's merge keys do not say it all: to it, tolerations are one value.
import { isFields, type Value } from '../yaml/value.ts';

export const EVERY_CONTAINER = '*';

/** The fields that tell a list's items apart, by the list's key. Items of other lists are told apart as wholes. */
export const ITEM_KEYS: ReadonlyMap<string, readonly string[]> = new Map([
  ...[
    'claims',
    'containers',
    'env',
    'imagePullSecrets',
    'initContainers',
    'options',
    'resourceClaims',
    'schedulingGates',
    'sysctls',
    'volumes',
  ].map((list): [string, string[]] => [list, ['name']]),
  ['hostAliases', ['ip']],
  ['ports', ['containerPort', 'protocol']],
  ['readinessGates', ['conditionType']],
  ['resizePolicy', ['resourceName']],
  ['tolerations', ['key', 'operator', 'value', 'effect']],
  ['topologySpreadConstraints', ['topologyKey', 'whenUnsatisfiable']],
  ['volumeDevices', ['devicePath']],
  ['volumeMounts', ['mountPath']],
]);

const IMPLIED: Readonly<Record<string, string>> = { protocol: 'TCP', operator: 'Equal' };

/** Equal for two items of a list that stand for one thing. */
export function itemIdentityOf(list: string, item: Value): string {
  const keys = ITEM_KEYS.get(list);
  if (!keys || !isFields(item)) return canonical(item);
  return canonical(
    keys.map((key) => {
      const value = item[key] || (IMPLIED[key] ?? '');
      return key === 'mountPath' && typeof value === 'string' ? value.replace(/(?<=.)\/$/, '') : value;
    }),
  );
}

function canonical(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join()}]`;
  if (!isFields(value)) return JSON.stringify(String(value));
  return `{${Object.keys(value)
    .sort()
    .map((key) => `${key}:${canonical(value[key] ?? null)}`)
    .join()}}`;
}

/**
 * Fields to which nothing can be added without changing what is there. A later argument overrides an earlier one,
 * another node selector term lets the pod onto more nodes, and each of the maps holds one choice out of several.
 */
export const INDIVISIBLE: ReadonlySet<string> = new Set([
  'args',
  'command',
  'nodeSelectorTerms',
  'restartPolicyRules',
  'appArmorProfile',
  'seccompProfile',
  'postStart',
  'preStop',
]);

export const PROBES: readonly string[] = ['livenessProbe', 'readinessProbe', 'startupProbe'];
export const PROBE_HANDLERS: readonly string[] = ['exec', 'grpc', 'httpGet', 'tcpSocket'];

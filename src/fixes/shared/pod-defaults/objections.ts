// Why one default must not go into one pod. Paths start at the pod spec.
import { isDeepStrictEqual } from 'node:util';
import { EACH, endsWith, type Path } from '../../../findings/path.ts';
import { PROBES } from '../../../kubernetes/pod-lists.ts';
import { EXCLUSIVE_POD_FIELDS, INHERITED_SECURITY, LINUX_SECURITY } from '../../../kubernetes/pod-security.ts';
import { CONTAINER_LISTS, runsForever } from '../../../kubernetes/pod-specs.ts';
import { parseQuantity } from '../../../kubernetes/quantity.ts';
import type { Fields, Value } from '../../../yaml/value.ts';
import { containersOf, effective, listAt, valueAt } from './pod.ts';

export interface Pod {
  readonly groupKind: string;
  readonly defaults: Fields;
  /** The spec before any default. */
  readonly chart: Fields;
  /** The spec with the defaults so far. */
  readonly spec: Fields;
  /** The names of a StatefulSet's claim templates, which are volumes of its pods too. */
  readonly claims: readonly string[];
}

/** The chart has settled it in another place, or it has no meaning for this pod. That calls for no warning. */
export function isMoot({ chart, spec }: Pod, path: Path, value: Value): boolean {
  const { container, field } = locate(spec, path);
  const [key, setting] = field;
  const isWindows = valueAt(spec, ['os', 'name']) === 'windows';
  if (key === 'securityContext' && isWindows && LINUX_SECURITY.has(String(setting))) return true;
  if (!container) return key === 'serviceAccountName' && Boolean(chart.serviceAccount);
  if (key === 'securityContext' && INHERITED_SECURITY.has(String(setting)))
    return valueAt(chart, field.slice(0, 2)) !== undefined;
  if (setting === 'capabilities') {
    const opposite = field[2] === 'add' ? 'drop' : 'add';
    return value !== 'ALL' && listAt(valueAt(chart, path.slice(0, 4)), [opposite]).includes(value);
  }
  const endsBeforeThePod = path[0] === 'initContainers' && container.restartPolicy !== 'Always';
  return endsBeforeThePod && (key === 'lifecycle' || PROBES.includes(String(key)));
}

/** How the default would make the pod invalid, or stop it from starting. */
export function objectionTo(pod: Pod, path: Path, value: Value): string | undefined {
  const { container, field } = locate(pod.spec, path);
  if (field[0] === 'securityContext') return toSecurity(pod.spec, container, field[1], value);
  if (field[0] === 'resources') return toResources(container ?? pod.spec, field, value);
  if (!container) return toPodField(pod, path, value);
  if (field[0] === 'ports') return toPort(pod.spec, value);
  return field[0] === 'volumeMounts' || field[0] === 'volumeDevices' ? toMount(pod, value) : undefined;
}

function locate(spec: Fields, path: Path): { container: Fields | undefined; field: Path } {
  const isInContainer = path.length > 2 && CONTAINER_LISTS.includes(String(path[0]));
  if (!isInContainer) return { container: undefined, field: path };
  return { container: valueAt(spec, path.slice(0, 2)) as Fields, field: path.slice(2) };
}

function toPodField({ spec, groupKind, claims }: Pod, path: Path, value: Value): string | undefined {
  const [key] = path;
  const name = valueAt(value, ['name']);
  if (runsForever(groupKind) && (key === 'activeDeadlineSeconds' || (key === 'restartPolicy' && value !== 'Always')))
    return 'this kind keeps its pods running, and refuses the field';
  if (groupKind.endsWith('.batch') && key === 'restartPolicy' && value === 'Always') return "a Job's pods must end";
  if (endsWith(path, ['volumes', EACH]) && claims.some((claim) => claim === name))
    return 'a volume claim template has the same name';
  if (CONTAINER_LISTS.includes(String(key))) {
    if (containersOf(spec).some(({ fields }) => fields.name === name)) return 'another container has the same name';
    if (key === 'containers' && groupKind.endsWith('.batch'))
      return 'a sidecar would keep the Job from ending, unless it is an init container with restartPolicy: Always';
  }
  const rival = EXCLUSIVE_POD_FIELDS.find(
    (pair) =>
      pair[String(key)] === value && Object.entries(pair).every(([each, set]) => each === key || spec[each] === set),
  );
  return (
    rival &&
    `Kubernetes refuses ${Object.entries(rival)
      .map(([each, set]) => `${each}: ${set}`)
      .join(' with ')}`
  );
}

function toSecurity(spec: Fields, container: Fields | undefined, key: unknown, value: Value): string | undefined {
  const own = (fields: Fields, name: string): Value | undefined => valueAt(fields, ['securityContext', name]);
  // A setting of the pod reaches each container that has none of its own.
  const reached = container
    ? [container]
    : [...containersOf(spec).map(({ fields }) => fields), ...(spec.containers ? [] : [{}])].filter(
        (fields) => own(fields, String(key)) === undefined,
      );
  const some = (name: string, wanted: Value): boolean => reached.some((each) => effective(spec, each, name) === wanted);
  if (key === 'runAsNonRoot' && value === true && some('runAsUser', 0))
    return 'a container runs as user 0, and would not start';
  if (key === 'runAsUser' && value === 0 && some('runAsNonRoot', true))
    return 'a container has runAsNonRoot, and would not start';
  if (key === 'privileged' && value === true && some('allowPrivilegeEscalation', false))
    return 'Kubernetes refuses it with allowPrivilegeEscalation: false';
  if (key !== 'allowPrivilegeEscalation' || value !== false || !container) return undefined;
  if (own(container, 'privileged') === true) return 'Kubernetes refuses it in a privileged container';
  const added = listAt(container, ['securityContext', 'capabilities', 'add']);
  return added.includes('CAP_SYS_ADMIN') ? 'Kubernetes refuses it with CAP_SYS_ADMIN' : undefined;
}

function toResources(holder: Fields, [, side, name = '']: Path, value: Value): string | undefined {
  const amount = (which: string): number =>
    parseQuantity(side === which ? value : valueAt(holder, ['resources', which, name])) ?? NaN;
  return amount('requests') > amount('limits') ? `the request for ${name} would be above its limit` : undefined;
}

function toPort(spec: Fields, port: Value): string | undefined {
  const same = (other: Value, key: string): boolean =>
    valueAt(port, [key]) !== undefined && valueAt(port, [key]) === valueAt(other, [key]);
  const protocolOf = (each: Value): Value => valueAt(each, ['protocol']) ?? 'TCP';
  const clashes = (other: Value): boolean =>
    same(other, 'name') ||
    (protocolOf(other) === protocolOf(port) && (same(other, 'containerPort') || same(other, 'hostPort')));
  const isTaken = containersOf(spec).some(({ fields }) => listAt(fields, ['ports']).some(clashes));
  return isTaken ? 'the pod has a port with the same name or number' : undefined;
}

function toMount({ spec, defaults, claims }: Pod, mount: Value): string | undefined {
  const name = valueAt(mount, ['name']) as string;
  const [meant, present] = [defaults, spec].map((root) =>
    listAt(root, ['volumes']).find((volume) => valueAt(volume, ['name']) === name),
  );
  if (!present && !claims.includes(name)) return `the pod has no volume named ${name}`;
  const isAnother = meant !== undefined && !isDeepStrictEqual(meant, present);
  return isAnother ? `the chart has another volume named ${name}, which this would mount` : undefined;
}

// What in the stream refers to a port by its name.
import { EACH, endsWith, type Path, type Pattern } from '../../../../findings/path.ts';
import { isCrd } from '../../../../kubernetes/crd.ts';
import type { Resource } from '../../../resource.ts';
import type { Conforming } from '../repairs.ts';

export interface PortUse {
  /** Makes it mean the port at this path. Absent where it may mean a port of that name elsewhere too. */
  readonly redirect?: (port: Path) => void;
}

const HANDLER_PORT: Pattern = [/^(?:httpGet|tcpSocket)$/, 'port'];
const TARGET_PORT: Pattern = ['targetPort'];
/** A network policy's rule, and a scrape of pods. */
const PORT_OF_ANY_POD: readonly Pattern[] = [TARGET_PORT, [/^(?:ports|podMetricsEndpoints)$/, EACH, 'port']];
const INGRESS_BACKEND: Pattern = ['service', 'port', 'name'];
/** A scrape of Services, an old Ingress, and the routes of ingress controllers. */
const PORT_OF_ANY_SERVICE: readonly Pattern[] = [
  [/^(?:port|servicePort|sectionName)$/],
  ['port', /^(?:name|targetPort)$/],
];
const REDIRECTED = 'no longer names a port that was removed';

export function usesOfContainerPort({ resource, resources }: Conforming, port: Path, name: string): PortUse[] {
  const container = port.slice(0, -2);
  // The path ends in spec.containers[i].
  const labels = [...container.slice(0, -3), 'metadata', 'labels'];
  const byNumber = (user: Resource, path: Path): PortUse => ({
    redirect: (kept) => user.set(path, resource.get([...kept, 'containerPort']) ?? null, REDIRECTED),
  });
  const isInContainer = (path: Path): boolean => container.every((step, depth) => path[depth] === step);
  const probes = mentions(resource, name, [HANDLER_PORT]).filter(isInContainer);
  const others = resources.flatMap((user) =>
    mentions(user, name, PORT_OF_ANY_POD).flatMap((path): PortUse | [] => {
      if (user.groupKind !== 'Service') return {};
      if (!isNeighbour(user, resource) || !selects(user, resource, labels)) return [];
      const isShared = resources.some((other) => other !== resource && hasPodsOf(user, other));
      return isShared ? {} : byNumber(user, path);
    }),
  );
  return [...probes.map((path) => byNumber(resource, path)), ...others];
}

export function usesOfServicePort({ resource, resources }: Conforming, _port: Path, name: string): PortUse[] {
  return resources.flatMap((user) =>
    mentions(user, name, PORT_OF_ANY_SERVICE).flatMap((path): PortUse | [] => {
      if (endsWith(path, HANDLER_PORT)) return [];
      if (!endsWith(path, INGRESS_BACKEND)) return {};
      if (!isNeighbour(user, resource) || user.text([...path.slice(0, -2), 'name']) !== resource.id.name) return [];
      return { redirect: (kept) => user.set(path, resource.get([...kept, 'name']) ?? null, REDIRECTED) };
    }),
  );
}

function mentions(user: Resource, name: string, patterns: readonly Pattern[]): Path[] {
  const found: Path[] = [];
  if (isCrd(user)) return found;
  user.walk([name], (path, text) => {
    if (text === name && patterns.some((pattern) => endsWith(path, pattern))) found.push(path);
    return true;
  });
  return found;
}

/** An object with no namespace may be in the other's. */
function isNeighbour({ id: one }: Resource, { id: other }: Resource): boolean {
  return one.namespace === undefined || other.namespace === undefined || one.namespace === other.namespace;
}

function selects(service: Resource, owner: Resource, labels: Path): boolean {
  const selector = ['spec', 'selector'];
  const keys = service.typeAt(selector) === 'map' ? service.keys(selector) : [];
  return keys.length > 0 && keys.every((key) => service.text([...selector, key]) === owner.text([...labels, key]));
}

function hasPodsOf(service: Resource, workload: Resource): boolean {
  const template = workload.groupKind === 'Pod' ? [] : ['spec', 'template'];
  return isNeighbour(service, workload) && selects(service, workload, [...template, 'metadata', 'labels']);
}

// From what the cluster shows to the reasons that an object is not ready. No I/O, and no text that a container has printed.
import { countBy, get, sortBy, uniq, uniqBy } from 'lodash-es';
import { describe } from '../../findings/words.ts';
import { idOf, type LiveObject } from '../../kubernetes/live-object.ts';
import { conditionOf, mapsAt, reasonIn, whyNotGone, whyNotReady } from '../../kubernetes/readiness.ts';
import { isFields, type Fields } from '../../yaml/value.ts';

/** What stands around an object that is not ready. Each list may hold more than is its own. */
export interface Scene {
  readonly pods: readonly LiveObject[];
  readonly claims: readonly LiveObject[];
  /** Those of the type Warning. */
  readonly events: readonly LiveObject[];
}

export interface Causes {
  readonly lines: readonly string[];
  /** The arguments of `kubectl logs`, where a container has run. */
  readonly logs?: readonly string[];
  readonly cannotPull: boolean;
}

const MOST_POD_STATES = 2;
const MOST_EVENTS = 3;
const PULL_REASON = /^(?:ImagePullBackOff|ErrImagePull|InvalidImageName|ErrImageNeverPull)$/;
const NAMESPACE_CONDITIONS = ['NamespaceContentRemaining', 'NamespaceFinalizersRemaining'];
/** These quote what a command in the container has printed. */
const QUOTING_REASON = /^(?:Unhealthy|ProbeWarning|Failed(?:PostStart|PreStop)Hook)$/;
const KUBELETS_OWN_WORDS = /^\w+ (?:probe|hook) \w+(?:: (?:HTTP probe failed with statuscode: \d+|dial tcp [^"\n]*))?/;

export function causesOf(live: LiveObject, { pods, claims, events }: Scene): Causes {
  const own = live.kind === 'Pod' ? [live] : pods.filter((pod) => isPodOf(pod, live));
  const ailing = own.filter((pod) => pod === live || whyNotReady(pod)).map((pod) => ({ pod, ...stateOf(pod) }));
  // A pod that is only on its way out says least.
  const alike = sortBy(uniqBy(ailing, 'key'), ({ pod }) => Boolean(pod.metadata.deletionTimestamp));
  const amounts = countBy(ailing, 'key');
  const shown = alike.slice(0, MOST_POD_STATES).map((first) => ({ ...first, more: (amounts[first.key] ?? 1) - 1 }));
  const unbound = claims.filter((claim) => shown.some(({ pod }) => mounts(pod, claim)) && whyNotReady(claim));
  const users = live.metadata.deletionTimestamp ? pods.filter((pod) => mounts(pod, live)) : [];
  const blocked = conditionOf(live, 'ReplicaFailure', 'True');
  const involved = new Set([live, ...shown.map(({ pod }) => pod), ...unbound].map(({ metadata }) => metadata.uid));
  const lines = [
    ...(blocked ? [`${live.kind === 'Deployment' ? 'its ReplicaSet' : 'it'} may not create pods: ${blocked}`] : []),
    ...NAMESPACE_CONDITIONS.flatMap((type) => conditionOf(live, type, 'True') ?? []),
    ...users.slice(0, MOST_POD_STATES).map((pod) => `Pod ${pod.metadata.name} still mounts it`),
    ...shown.map(({ pod, text, more }) =>
      pod === live ? text : `Pod ${pod.metadata.name}${more > 0 ? `, and ${more} more like it` : ''}: ${text}`,
    ),
    ...unbound.map((claim) => `${describe(idOf(claim))}: ${whyNotReady(claim)}`),
  ];
  const theirs = events.filter((event) => involved.has(get(event, 'involvedObject.uid') as string));
  return {
    lines: [...lines, ...eventLines(theirs, [whyNotReady(live) ?? '', ...lines])],
    logs: shown.find(({ logs }) => logs)?.logs,
    cannotPull: shown.some(({ key }) => PULL_REASON.test(key)),
  };
}

/** Of a hook that Helm has deleted, only the events are left. Those of a Job's pods are found by the pods' names. */
export function causesOfDeleted(kind: string, name: string, events: readonly LiveObject[], since: Date): Causes {
  const theirs = events.filter((event) => {
    const about = (event.involvedObject ?? {}) as { kind?: string; name?: string };
    const isOfPod = kind === 'Job' && about.kind === 'Pod' && about.name?.replace(/-\w{5}$/, '') === name;
    return (isOfPod || (about.kind === kind && about.name === name)) && timeOf(event) >= since.getTime();
  });
  return { lines: eventLines(theirs, []), cannotPull: false };
}

function isPodOf({ metadata }: LiveObject, owner: LiveObject): boolean {
  const replicaSet = `${owner.metadata.name}-${metadata.labels?.['pod-template-hash']}`;
  return (metadata.ownerReferences ?? []).some(
    ({ uid, name }) => uid === owner.metadata.uid || (owner.kind === 'Deployment' && name === replicaSet),
  );
}

function mounts(pod: LiveObject, { kind, metadata }: LiveObject): boolean {
  const claimNames = mapsAt(pod, 'spec.volumes').map((volume) => get(volume, 'persistentVolumeClaim.claimName'));
  return kind === 'PersistentVolumeClaim' && claimNames.includes(metadata.name);
}

interface PodState {
  /** The same for pods that have one cause. */
  readonly key: string;
  readonly text: string;
  readonly logs?: readonly string[];
}

function stateOf(pod: LiveObject): PodState {
  const ofPod = whyNotGone(pod) ?? unscheduled(pod);
  if (ofPod) return { key: ofPod, text: ofPod };
  const statuses = ['status.initContainerStatuses', 'status.containerStatuses'].flatMap((path) => mapsAt(pod, path));
  const ailing = statuses.find((each) => each.ready !== true && get(each, 'state.terminated.exitCode') !== 0);
  if (ailing) return stateOfContainer(pod, ailing);
  const phase = get(pod, 'status.phase');
  const text = reasonIn(isFields(pod.status) ? pod.status : {}) || `it is ${typeof phase === 'string' ? phase : 'new'}`;
  return { key: text, text };
}

function unscheduled(pod: LiveObject): string | undefined {
  const reason = conditionOf(pod, 'PodScheduled', 'False');
  return reason && `it has no node: ${reason}`;
}

interface Ending {
  readonly exitCode: number;
  readonly reason?: string;
}

function stateOfContainer({ metadata }: LiveObject, status: Fields): PodState {
  const { name, image, state, lastState } = status as unknown as {
    name: string;
    image?: string;
    state?: { waiting?: Fields & { reason?: string }; terminated?: Ending };
    lastState?: { terminated?: Ending };
  };
  // The message of an ending is the container's own output.
  const ended = ({ exitCode, reason }: Ending): string => `exited with ${exitCode}${reason ? ` (${reason})` : ''}`;
  const logs = [metadata.name, '-c', name, '-n', metadata.namespace ?? ''];
  const before = lastState?.terminated ? `; it last ${ended(lastState.terminated)}` : '';
  if (state?.terminated)
    return { key: ended(state.terminated), text: `container ${name} ${ended(state.terminated)}`, logs };
  if (!state?.waiting) return { key: 'running', text: `container ${name} runs, but is not ready${before}`, logs };
  const key = state.waiting.reason ?? 'waiting';
  if (key === 'CrashLoopBackOff')
    return { key, text: `container ${name} is in ${key}${before}`, logs: [...logs, '--previous'] };
  const what = PULL_REASON.test(key) ? `cannot pull ${image}` : 'has not started';
  return { key, text: `container ${name} ${what}: ${reasonIn(state.waiting)}` };
}

/** The latest few that say something new, oldest first. */
function eventLines(events: readonly LiveObject[], said: readonly string[]): string[] {
  const lines = sortBy(events, timeOf).flatMap((event) => {
    const { reason = '', message = '' } = event as { reason?: string; message?: string };
    const shown = QUOTING_REASON.test(reason) ? (KUBELETS_OWN_WORDS.exec(message)?.[0] ?? '') : message;
    return shown !== '' && said.some((line) => line.includes(shown))
      ? []
      : `event: ${reasonIn({ reason, message: shown })}`;
  });
  return uniq(lines.reverse()).slice(0, MOST_EVENTS).reverse();
}

function timeOf(event: LiveObject): number {
  const times = ['series.lastObservedTime', 'lastTimestamp', 'eventTime', 'metadata.creationTimestamp'];
  return Date.parse(times.map((path) => get(event, path)).find((time) => typeof time === 'string') ?? '');
}

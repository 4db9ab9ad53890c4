// Asks the server what it makes of an object, by dry runs. Its causes and their fields are read where it gives them.
import { cloneDeep, get, isEmpty, isEqual, merge, partition, unset } from 'lodash-es';
import { ClusterFailure } from '../../cluster/client.ts';
import type { Cluster } from '../../cluster/objects.ts';
import { HELM_MANAGER, type LiveObject } from '../../kubernetes/live-object.ts';
import { withoutMarks } from '../../kubernetes/ownership.ts';
import { asStored, clientPatch, covers } from '../../plan/client-patch.ts';
import { managerOf } from '../../plan/cures/objections.ts';
import { isOwnWrite } from '../../plan/cures/own-conflicts.ts';
import type { Method, Observed, Trial } from '../../plan/facts.ts';
import { isFields, type Fields, type Value } from '../../yaml/value.ts';

type Subject = Pick<Observed, 'id' | 'wanted' | 'stored' | 'live'>;
type Answer = Exclude<Trial, { kind: 'blocked' }>;

const AS_HELM = { manager: HELM_MANAGER, dryRun: true };
const OPEN = { kind: 'open' } as const;

/** A CRD is large, and none of its fields is true by default, so an absent `false` is no reason to send it. */
export function isUnchanged({ id, wanted, stored, live }: Subject, { replaces }: Method): boolean {
  const isStrict = id.kind !== 'CustomResourceDefinition';
  return live !== undefined && !replaces && isEqual(stored, wanted) && covers(live, asStored(wanted), isStrict);
}

/** A server-side apply also conflicts with what someone has added to a list or map that is written whole, such as a selector. */
export async function tryUnchanged(subject: Subject, method: Method, cluster: Cluster): Promise<Trial> {
  const others = (subject.live?.metadata.managedFields ?? []).filter(
    ({ manager, subresource }) => manager !== HELM_MANAGER && subresource !== 'status',
  );
  if (!method.isServerSide || !others.some(({ fieldsV1 }) => reachesInto(fieldsV1 ?? {}, subject.wanted)))
    return { kind: 'same' };
  const trial = await tryObject(subject, method, cluster);
  return trial.kind === 'accepted' && !trial.isForced && !method.forcesConflicts ? { kind: 'same' } : trial;
}

/** Whether a manager's fields lie in something that the manifest sets. The items of a list are not told apart. */
function reachesInto(fields: Value, wanted: Value | undefined): boolean {
  if (wanted === undefined) return false;
  if (!isFields(fields) || isEmpty(fields) || !isFields(wanted)) return true;
  return Object.entries(fields).some(
    ([key, below]) => key.startsWith('f:') && reachesInto(below, wanted[key.slice(2)]),
  );
}

export async function tryObject(subject: Subject, method: Method, cluster: Cluster): Promise<Trial> {
  const { live } = subject;
  if (!live) return tryCreating(subject, method, cluster);
  const patched = await tryUpdating(subject, live, method, cluster);
  if (patched.kind !== 'invalid' && patched.kind !== 'denied') return patched;
  // The manifest is at fault if it could not be created either. If it could, the fault is in the way from here to there.
  const [fresh, whole] = await Promise.all([
    tryCreating({ ...subject, wanted: withoutAllocations(subject.wanted, live) }, method, cluster),
    tryReplacing(subject, live, cluster),
  ]);
  if (fresh.kind === 'invalid') return fresh;
  if (patched.kind === 'denied')
    return { ...patched, isOnlyAsChange: fresh.kind === 'same' && whole.kind !== 'accepted' };
  if (patched.causes.length === 0) return patched;
  if (whole.kind === 'accepted') return { kind: 'blocked', fixed: [], clashes: patched.causes, whole: whole.result };
  const remaining = whole.kind === 'invalid' ? whole.causes : patched.causes;
  const [fixed, clashes] = partition(patched.causes, ({ field }) => remaining.some((cause) => cause.field === field));
  return { kind: 'blocked', fixed: fixed.length > 0 ? fixed : remaining, clashes };
}

/** The server validates before it looks for the name, so `same` says that only the name is in the way. */
export function tryCreating(
  { id, wanted, live }: Subject,
  { isServerSide }: Method,
  cluster: Cluster,
): Promise<Answer> {
  const options = { ...AS_HELM, strict: isServerSide };
  return isServerSide && !live && id.name
    ? answerTo(cluster.patch(id, 'apply', wanted, options), 'patch', id, cluster)
    : answerTo(cluster.create(id, wanted, options), 'create', id, cluster);
}

async function tryUpdating(subject: Subject, live: LiveObject, method: Method, cluster: Cluster): Promise<Answer> {
  const { id, wanted } = subject;
  if (method.replaces) return tryReplacing(subject, live, cluster);
  if (!method.isServerSide) {
    // Of an object that it adopts, Helm takes the new manifest for the stored one too.
    const stored = subject.stored ? withoutMarks(subject.stored) : wanted;
    const { type, body } = clientPatch(id, { stored, wanted, live }, method.mergesCustomKinds);
    return isEmpty(body) ? { kind: 'same' } : answerTo(cluster.patch(id, type, body, AS_HELM), 'patch', id, cluster);
  }
  const apply = (force: boolean): Promise<Answer> =>
    answerTo(cluster.patch(id, 'apply', wanted, { ...AS_HELM, strict: true, force }), 'patch', id, cluster);
  const answer = await apply(method.forcesConflicts);
  if (answer.kind !== 'conflict') return answer;
  const causes = answer.causes.filter((cause) => !isOwnWrite(managerOf(cause), cause.field === '.spec.replicas'));
  if (causes.length > 0) return { kind: 'conflict', causes };
  const forced = await apply(true);
  return forced.kind === 'accepted' ? { ...forced, isForced: true } : forced;
}

/** A controller may have written the status since the object was read. */
async function tryReplacing({ id, wanted }: Subject, live: LiveObject, cluster: Cluster): Promise<Answer> {
  for (let tries = 1, latest = live; ; tries++) {
    const body = merge({ metadata: { resourceVersion: latest.metadata.resourceVersion ?? null } }, wanted);
    const answer = await answerTo(cluster.replace(id, body, AS_HELM), 'update', id, cluster);
    if (answer.kind !== 'same' || tries === 5) return answer;
    latest = (await cluster.get(id)) ?? latest;
  }
}

/** The live Service holds its own addresses and ports, so a second could not have them. */
export function withoutAllocations(wanted: Fields, live: LiveObject): Fields {
  if (wanted.kind !== 'Service') return wanted;
  const copy = cloneDeep(wanted);
  const held = (get(live, 'spec.ports', []) as Fields[]).map(({ nodePort }) => nodePort);
  for (const port of (get(copy, 'spec.ports') ?? []) as Fields[])
    if (held.includes(port.nodePort)) delete port.nodePort;
  for (const path of ['spec.clusterIP', 'spec.clusterIPs', 'spec.healthCheckNodePort'])
    if (isEqual(get(copy, path), get(live, path)) && !/None/.test(JSON.stringify(get(live, path)))) unset(copy, path);
  return copy;
}

/** The server gives no cause, and the status of its own failure, where a manifest does not fit the kind's schema. */
const MISFIT = /failed to create typed patch object|too large|larger than max/;

/** Another Service holds the port or the address, and may give it up in the same upgrade. */
const IN_USE = /provided (?:port|IP) is already allocated/;

async function answerTo(
  write: Promise<LiveObject>,
  verb: string,
  id: Subject['id'],
  cluster: Cluster,
): Promise<Answer> {
  try {
    return { kind: 'accepted', result: await write, isForced: false };
  } catch (error) {
    if (!(error instanceof ClusterFailure) || error.status === undefined || error.status === 401) throw error;
    const { status, causes, message } = error;
    if (status === 409)
      return causes.some(({ reason }) => reason === 'FieldManagerConflict')
        ? { kind: 'conflict', causes }
        : { kind: 'same' };
    if (status === 403) return { kind: (await cluster.may(verb, id)) ? 'denied' : 'forbidden', message };
    if (causes.length > 0 && causes.every((cause) => IN_USE.test(cause.message))) return OPEN;
    if (status === 422 && causes.some(({ field }) => field)) return { kind: 'invalid', message, causes };
    if (status < 500 && /denied (?:the )?request/.test(message)) return { kind: 'denied', message };
    return [400, 413, 422].includes(status) || MISFIT.test(message) ? { kind: 'invalid', message, causes: [] } : OPEN;
  }
}

// The kubectl lines that do what a step would, for a host that takes no steps. A step that a few lines cannot do without
// loss gets none.
import { get, isEqual, set } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { formatPath } from '../findings/path.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { isFields, type Fields } from '../yaml/value.ts';
import { ownsClaims } from './deletion.ts';
import { KEY_MAPS } from './remake-risks.ts';
import type { Replace, Step } from './steps.ts';
import type { Stop } from './stops.ts';

/** A kubectl verb, the object, and its flags. */
export interface KubectlCall {
  readonly verb: 'delete' | 'patch';
  readonly id: ObjectId;
  readonly flags: readonly string[];
}

/** The object's manifests, as the server would store them. */
export interface Versions {
  readonly stored: Fields | undefined;
  readonly wanted: Fields | undefined;
}

const RETAIN = { spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain' } } };

/** Undefined where only `helm fixup` can do it. */
export function callsByHand({ steps, live }: Stop, versions: Versions): KubectlCall[] | undefined {
  const calls = steps.map((step) => live && callsFor(step, live, versions));
  return calls.every((each) => each !== undefined) && calls.length > 0 ? calls.flat() : undefined;
}

function callsFor(step: Step, live: LiveObject, versions: Versions): KubectlCall[] | undefined {
  switch (step.do) {
    case 'replace':
      return deletion(step, live, versions);
    case 'delete':
      return [{ verb: 'delete', id: step.id, flags: [] }];
    case 'patch':
      // One that the server may refuse with no harm, as a claim that cannot grow, is still worth the try.
      return step.isAfterHelm ? undefined : [patch(step.id, step.body, step.type)];
    case 'clear':
      return removal(step.id, step.paths.map(formatPath), versions);
    case 'disown':
      return removal(
        step.id,
        step.fields.map((field) => field.join('.').replace(/(?<=^|\.)f:/g, '')),
        versions,
      );
    default:
      return undefined;
  }
}

function deletion(step: Replace, live: LiveObject, { stored }: Versions): KubectlCall[] | undefined {
  const { id, handOver, owned, endpoints } = step;
  const holdsMore = KEY_MAPS.some((map) => !isEqual(live[map] ?? {}, stored?.[map] ?? {}));
  if (endpoints || holdsMore || Object.keys(handOver?.labels ?? {}).length > 0) return undefined;
  const flags = handOver || owned ? ['--cascade=orphan'] : [];
  return [...(ownsClaims(live) ? [patch(id, RETAIN)] : []), { verb: 'delete', id, flags }];
}

/** The server would fill a default in again, so the fields beside it get their new values in the same patch. */
function removal(id: ObjectId, paths: readonly string[], { wanted }: Versions): KubectlCall[] | undefined {
  const isPlain = (path: string): boolean => /^spec(?!\.template\b)(?:\.\w+)+$/.test(path);
  if (!paths.every((path) => isPlain(path) && get(wanted, path) === undefined)) return undefined;
  const body: Fields = {};
  for (const path of paths) {
    const parent = path.replace(/\.\w+$/, '');
    const beside = get(wanted, parent);
    for (const [key, value] of Object.entries(isFields(beside) ? beside : {})) {
      if (typeof value === 'string') set(body, `${parent}.${key}`, value);
    }
    set(body, path, null);
  }
  return [patch(id, body)];
}

function patch(id: ObjectId, body: unknown, type = 'merge'): KubectlCall {
  return { verb: 'patch', id, flags: [`--type=${type}`, `--patch=${JSON.stringify(body)}`] };
}

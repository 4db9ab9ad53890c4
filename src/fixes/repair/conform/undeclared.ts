// Fields that the schema lacks. They are removed and not moved, since the chart has always run without them.
import { formatPath, type Path } from '../../../findings/path.ts';
import { commandLine, someOf } from '../../../findings/words.ts';
import { groupOf } from '../../../kubernetes/group-kind.ts';
import { removedApi } from '../../../kubernetes/removed-apis.ts';
import { KUBERNETES_VERSION } from '../../../kubernetes/schemas/table.ts';
import { pointerTo } from '../../../patch/json-patch.ts';
import type { Resource } from '../../resource.ts';
import { likelyPlaces } from './intent.ts';
import { mayBeNew, type Undeclared } from './may-be-new.ts';
import { refuseUsersOwn, TELL_AUTHORS, warnOfRepair, type Conforming } from './repairs.ts';

const FAULT = 'the schema has no such field';
const REMOVED = 'removed a field that the schema lacks';
const NAME_THE_TARGET =
  "To have it judged, name the cluster with --kube-context, or its version with Helm's --kube-version.";
/** The conversions that move fields. A patch runs before them, and would not find ours. */
const RESHAPING = ['autoscaler', 'crd', 'endpoint-slice', 'ingress', 'priority-level'];
/** Each guess reads the field's surroundings, and no one reads more of them than this. */
const MOST_GUESSES = 100;

interface Stray {
  readonly path: Path;
  /** Where it was likely meant to stand: one place, or one in each item of a list. */
  readonly places: readonly Path[];
}

export function removeUndeclared(conforming: Conforming, fields: readonly Undeclared[]): void {
  const { resource, source } = conforming;
  const strays = fields.flatMap((field, index): Stray | [] => {
    const places = index < MOST_GUESSES ? likelyPlaces(resource, source.schema, field.path) : [];
    if (!mayBeNew(conforming, field, places)) return { path: field.path, places };
    const message = `Kubernetes ${KUBERNETES_VERSION} has no such field; left it, since a later version may`;
    resource.warn(field.path, message, NAME_THE_TARGET);
    return [];
  });
  const remedies = strays.map((stray) => {
    const question = stray.places.length > 0 ? `Did you mean ${namesOf(stray)}?` : undefined;
    refuseUsersOwn(resource, stray.path, FAULT, question);
    return question && remedyFor(resource, stray, strays);
  });
  strays.forEach(({ path }, index) => {
    resource.delete(path, REMOVED);
    const fault = `${FAULT}, so it never took effect`;
    warnOfRepair(resource, path, { fault, done: 'removed it', brief: REMOVED, remedy: remedies[index] });
  });
}

function namesOf({ path, places }: Stray): string {
  const isBeside = (place: Path): boolean => formatPath(place.slice(0, -1)) === formatPath(path.slice(0, -1));
  return someOf(places.map((place) => formatPath(isBeside(place) ? place.slice(-1) : place)));
}

function remedyFor(resource: Resource, stray: Stray, all: readonly Stray[]): string {
  const meant = `The chart may mean ${namesOf(stray)}`;
  const { id, original } = resource;
  const conversion = id.apiVersion === original.apiVersion ? '' : removedApi(original.apiVersion, id.kind)?.conversion;
  const isTaken = freePlaces(resource, stray).length === 0;
  if (isTaken) return `${meant}, which it sets as well. ${TELL_AUTHORS}`;
  if (id.name === undefined || RESHAPING.includes(conversion ?? '')) return `${meant}. ${TELL_AUTHORS}`;
  // A second patch that made the same map would empty it, so fields that need one share their patch.
  const needed = missingMaps(resource, stray);
  const together = all.filter(
    (other) => other === stray || missingMaps(resource, other).some((map) => needed.includes(map)),
  );
  const operations = [
    ...[...new Set(together.flatMap((each) => missingMaps(resource, each)))].map((path) => ({
      op: 'add',
      path,
      value: {},
    })),
    ...together.flatMap((each) => movesOf(resource, each)),
  ];
  const target = {
    group: groupOf(original.apiVersion) || undefined,
    kind: id.kind,
    // A target's name is a regular expression.
    name: id.name.replace(/[^\w:-]/g, '[$&]'),
    namespace: id.namespace,
  };
  return `${meant}. To make that take effect, add ${commandLine(['--patch', JSON.stringify({ target, patch: operations })])}`;
}

function freePlaces(resource: Resource, { places }: Stray): Path[] {
  return places.filter((place) => !resource.has(place));
}

/** As JSON pointers. */
function missingMaps(resource: Resource, stray: Stray): string[] {
  const maps = freePlaces(resource, stray).map((place) => place.slice(0, -1));
  return maps.filter((map) => !resource.has(map)).map(pointerTo);
}

/** They hold no value, so they show no secret. */
function movesOf(resource: Resource, stray: Stray): object[] {
  return freePlaces(resource, stray).map((place, index, places) => ({
    op: index === places.length - 1 ? 'move' : 'copy',
    from: pointerTo(stray.path),
    path: pointerTo(place),
  }));
}

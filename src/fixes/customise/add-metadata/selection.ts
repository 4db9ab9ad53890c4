// Whether the new labels change what a selector in the release selects.
import { minBy, once, partition, uniqBy } from 'lodash-es';
import { formatPath, type Path } from '../../../findings/path.ts';
import { describe } from '../../../findings/words.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { Requirement } from '../../../kubernetes/selector-text.ts';
import type { Resource } from '../../resource.ts';
import type { MetadataPlace } from './places.ts';
import { labelsAt, meetsAll, selectorsIn, type Labels } from '../../shared/label-selectors.ts';

interface Candidate extends Omit<MetadataPlace, 'labels'> {
  readonly labels: Labels;
}

const ELSEWHERE = 'Choose another key, or label single objects with a --patch.';

/** To be called before any label is written. */
export function checkSelection(
  resources: readonly Resource[],
  places: readonly MetadataPlace[],
  added: Labels,
  namespace: string | undefined,
): void {
  const candidates = once(() => new Candidates(places));
  const namespaceOf = ({ id }: Resource): string | undefined => id.namespace ?? namespace;
  const selectors = uniqBy(
    resources.flatMap((resource) => selectorsIn(resource, [...added.keys()])),
    ({ owner, path, requirements, kind, isLocal }) =>
      JSON.stringify([requirements, kind, isLocal && namespaceOf(owner), routesOrOwns(owner, path)]),
  );
  for (const { owner, path, requirements, kind, isLocal } of selectors) {
    const selectedBy = (wanted: readonly Requirement[]): Candidate[] =>
      candidates()
        .mayMeet(kind, wanted)
        .filter(({ resource }) => !isLocal || namespaceOf(resource) === namespaceOf(owner))
        .filter(({ labels }) => meetsAll(labels, wanted));
    const [ours, others] = partition(requirements, ({ key }) => added.has(key));
    const broken = ours.find((requirement) => !meetsAll(added, [requirement]));
    if (broken) {
      const [lost] = selectedBy(requirements);
      const label = `--label ${broken.key}=${added.get(broken.key)}`;
      if (lost)
        owner.fail(path, `${formatPath(path)} would no longer select ${nameOf(lost)}, because of ${label}`, ELSEWHERE);
    } else if (routesOrOwns(owner, path)) {
      const gained = selectedBy(others).find(({ resource, labels }) => resource !== owner && !meetsAll(labels, ours));
      if (gained) owner.warn(path, `with --label ${ours[0]?.key}, this also selects ${nameOf(gained)}`, ELSEWHERE);
    }
  }
}

/** To come under a network policy or a monitor is often why a label is added. To join a Service is not. */
function routesOrOwns(owner: Resource, path: Path): boolean {
  return isBuiltIn(owner.id) && path.join() === 'spec,selector';
}

function nameOf({ resource, isOwn }: Candidate): string {
  return `${isOwn ? '' : 'the pods of '}${describe(resource.id)}`;
}

/** Filed by kind and label, so that no selector is tried on every object. */
class Candidates {
  private readonly shelves = new Map<string, Candidate[]>();

  constructor(places: readonly MetadataPlace[]) {
    for (const place of places) {
      if (typeof place.labels !== 'object') continue;
      const candidate = { ...place, labels: labelsAt(place.resource, place.labels) };
      const marks = ['', ...[...candidate.labels].flatMap(([key, value]) => [key, `${key}=${value}`])];
      for (const shelf of marks.flatMap((mark) => [` ${mark}`, `${place.kind} ${mark}`])) {
        if (!this.shelves.get(shelf)?.push(candidate)) this.shelves.set(shelf, [candidate]);
      }
    }
  }

  /** All that meet the requirements, among others. */
  mayMeet(kind: string | undefined, requirements: readonly Requirement[]): readonly Candidate[] {
    const marksOf = ({ key, operator, values }: Requirement): string[] =>
      operator === 'in' ? values.map((value) => `${key}=${value}`) : [operator === 'exists' ? key : ''];
    const choices = [[''], ...requirements.map(marksOf)].map((marks) =>
      marks.map((mark) => this.shelves.get(`${kind ?? ''} ${mark}`) ?? []),
    );
    const fewest = minBy(choices, (shelves) => shelves.reduce((sum, { length }) => sum + length, 0)) ?? [];
    return fewest.length === 1 ? (fewest[0] ?? []) : fewest.flat();
  }
}

// Whether the new labels change what a selector in the release selects.
import { minBy, once } from 'lodash-es';
import { formatPath, type Path } from '../../../findings/path.ts';
import { describe } from '../../../findings/words.ts';
import type { Resource } from '../../../manifest/resource.ts';
import { labelsAt, meets, selectorsIn, type Labels, type Requirement, type Selector } from './selectors.ts';

/** An object or a pod template that gets the labels. */
export interface Labelled {
  readonly resource: Resource;
  readonly metadata: Path;
  /** In lower case. */
  readonly kind: string;
}

interface Candidate extends Labelled {
  readonly labels: Labels;
}

const ELSEWHERE = 'Choose another key, or label single objects with a --patch.';

/** To be called before any label is written. */
export function checkSelection(
  resources: readonly Resource[],
  places: readonly Labelled[],
  added: Labels,
  namespace: string | undefined,
): void {
  const candidates = once(() => new Candidates(places));
  const keys = [...added.keys()];
  const namespaceOf = ({ id }: Resource): string | undefined => id.namespace ?? namespace;
  const known = new Map<string, { changed: Candidate | undefined }>();
  for (const selector of resources.flatMap((resource) => selectorsIn(resource, keys))) {
    const { owner, path, requirements, kind, isLocal } = selector;
    const ours = requirements.filter(({ key }) => added.has(key));
    const broken = ours.find((requirement) => !meets(added, requirement));
    const find = (): Candidate | undefined => {
      const fixed = broken ? requirements : requirements.filter(({ key }) => !added.has(key));
      return candidates()
        .mayMeet(kind, fixed)
        .find(
          ({ resource, labels }) =>
            (!isLocal || namespaceOf(resource) === namespaceOf(owner)) &&
            fixed.every((requirement) => meets(labels, requirement)) &&
            (broken !== undefined || !ours.every((requirement) => meets(labels, requirement))),
        );
    };
    const identity = JSON.stringify([requirements, kind, isLocal && namespaceOf(owner)]);
    const { changed } = known.get(identity) ?? { changed: find() };
    known.set(identity, { changed });
    if (!changed) continue;
    if (broken) refuse(selector, changed, `${broken.key}=${added.get(broken.key)}`);
    owner.warn(path, `with --label ${ours[0]?.key}, this selector also selects ${nameOf(changed)}`, ELSEWHERE);
  }
}

function refuse({ owner, path }: Selector, lost: Candidate, label: string): never {
  return owner.fail(
    path,
    `${formatPath(path)} would no longer select ${nameOf(lost)}, because of --label ${label}`,
    ELSEWHERE,
  );
}

function nameOf({ resource, metadata }: Labelled): string {
  return `${metadata.length > 1 ? 'the pods of ' : ''}${describe(resource.id)}`;
}

/** Filed by kind and label, so that no selector is tried on every object. */
class Candidates {
  private readonly shelves = new Map<string, Candidate[]>();

  constructor(places: readonly Labelled[]) {
    for (const place of places) {
      const candidate = { ...place, labels: labelsAt(place.resource, [...place.metadata, 'labels']) };
      const marks = ['', ...[...candidate.labels].flatMap(([key, value]) => [key, `${key}=${value}`])];
      for (const shelf of marks.flatMap((mark) => [` ${mark}`, `${place.kind} ${mark}`])) {
        if (!this.shelves.get(shelf)?.push(candidate)) this.shelves.set(shelf, [candidate]);
      }
    }
  }

  /** All that meet the requirements, among others. */
  mayMeet(kind: string | undefined, requirements: readonly Requirement[]): readonly Candidate[] {
    const marksOf = ({ key, operator, values }: Requirement): string[] =>
      operator === 'In' ? values.map((value) => `${key}=${value}`) : [operator === 'Exists' ? key : ''];
    const choices = [[''], ...requirements.map(marksOf)].map((marks) =>
      marks.map((mark) => this.shelves.get(`${kind ?? ''} ${mark}`) ?? []),
    );
    const fewest = minBy(choices, (shelves) => shelves.reduce((sum, { length }) => sum + length, 0)) ?? [];
    return fewest.length === 1 ? (fewest[0] ?? []) : fewest.flat();
  }
}

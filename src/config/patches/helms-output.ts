// Where Helm's output enters a kustomization: at the entry that a script would save it under.
import { someOf } from '../../findings/words.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import { levelsOf, type OverlayEntry, type Kustomization } from './overlay.ts';

const ONE_ONLY = "Only the one that stands for Helm's output may be missing.";

export interface Inlet {
  readonly level: Kustomization;
  /** Undefined in a kustomization that lists no resources. */
  readonly entry?: OverlayEntry;
  /** The entry is a file that holds what Helm printed some time ago. */
  readonly isStale?: true;
}

export function isEmptyFile(entry: OverlayEntry): boolean {
  return entry.type === 'file' && !/^(?!---\s*$)[ \t]*[^\s#]/m.test(entry.text);
}

export function inletOf(top: Kustomization): Inlet {
  const levels = levelsOf(top);
  const entries = levels.flatMap((level) => level.resources.map((entry) => ({ level, entry })));
  const namesOf = (inlets: typeof entries): string => someOf(inlets.map(({ entry }) => entry.given.requiredText()));

  const absent = entries.filter(({ entry }) => entry.type === 'missing' || entry.type === 'stdin');
  absent[1]?.entry.given.fail(`more than one of the resources does not exist: ${namesOf(absent)}`, ONE_ONLY);
  if (absent[0]) return absent[0];

  // An empty file keeps the place as well as a missing one does.
  const empty = entries.filter(({ entry }) => isEmptyFile(entry));
  empty
    .find(({ level }) => level !== empty[0]?.level)
    ?.entry.given.fail(
      `more than one of the resources is empty: ${namesOf(empty)}`,
      "Delete the file that stands for Helm's output, and leave its entry.",
    );
  if (empty[0]) return empty[0];

  const stale = entries.find(
    ({ entry }) => entry.type === 'file' && (/^# Source: /m.test(entry.text) || entry.text.includes(FILENAME_MARKER)),
  );
  if (stale) return { ...stale, isStale: true };

  const [bare, second] = basesOf(top).filter(({ resources }) => resources.length === 0);
  if (bare && !second) return { level: bare };
  return top.given
    .at('resources')
    .fail(
      "every file under resources exists, so none stands for Helm's output",
      'If one is a stale copy of that output, delete it. Otherwise add an entry such as all.yaml, and no file for it.',
    );
}

function basesOf(top: Kustomization): Kustomization[] {
  return [top, ...top.resources.flatMap((entry) => (entry.type === 'folder' ? basesOf(entry.base) : []))];
}

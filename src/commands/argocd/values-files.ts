// Finds the files that `values-files` names, in the order in which a native Helm source gives them to Helm.
import { join } from 'node:path';
import { minimatch } from 'minimatch';
import { UsageFailure } from '../../findings/failure.ts';
import { listFolder, realPath } from '../../system/files.ts';
import type { Repository } from './repository.ts';

const WILDCARD = /[*?[]/;
/** The patterns of Go's doublestar, which Argo CD uses. */
const AS_DOUBLESTAR = { dot: true, nocomment: true, noext: true, nonegate: true } as const;

/** Real paths. A file that is also named by itself takes that place, and not the one that a glob would give it. */
export function findValuesFiles(given: readonly string[], repository: Repository, ignoresMissing: boolean): string[] {
  const isGlob = (entry: string): boolean => WILDCARD.test(entry) && !repository.kind(repository.pathOf(entry));
  for (const entry of given) refuseRemote(entry, repository);
  const entries = given.filter((entry) => !(ignoresMissing && !isGlob(entry) && repository.lacks(entry)));
  const taken = new Set(entries.filter((entry) => !isGlob(entry)).map((entry) => repository.resolve(entry)));
  return entries.flatMap((entry) => {
    if (!isGlob(entry)) return repository.resolve(entry);
    const matches = matchesOf(entry, repository);
    if (matches.length === 0 && !(ignoresMissing && repository.lacks(entry)))
      throw new UsageFailure(
        `${entry} matches no file in the repository`,
        'Correct it, or take it out of values-files.',
      );
    const fresh = matches.filter((file) => !taken.has(file));
    for (const file of fresh) taken.add(file);
    return fresh;
  });
}

export function refuseRemote(entry: string, repository: Repository): void {
  if (repository.kind(repository.pathOf(entry))) return;
  const remedy = "Put the file in the chart's repository, or its text in the parameter values.";
  if (/^\$[\w-]+\//.test(entry))
    throw new UsageFailure(`${entry} is not supported: Argo CD gives a plugin no file of another source`, remedy);
  // The URL itself may hold a token.
  if (/^[a-z][\w+.-]*:\/\//i.test(entry))
    throw new UsageFailure('a URL in values-files or set-file is not supported', remedy);
}

function matchesOf(glob: string, repository: Repository): string[] {
  const segments = glob.split('/');
  const first = segments.findIndex((segment) => /[*?[{]/.test(segment));
  const start = repository.pathOf(segments.slice(0, first).join('/') + (first > 0 ? '/' : ''));
  const patterns = [...segments.slice(first), ...(segments.at(-1) === '**' ? ['*'] : [])];
  const paths = patterns.reduce(
    (found, pattern) => found.flatMap((folder) => matchesIn(folder, pattern, repository)),
    [start],
  );
  const files = paths.filter((path) => repository.kind(path) !== 'folder').map((path) => repository.confine(path));
  return [...new Set(files)];
}

function matchesIn(folder: string, pattern: string, repository: Repository): string[] {
  if (repository.kind(folder) !== 'folder') return [];
  if (pattern === '**') return foldersFrom(folder, repository, new Set());
  if (['', '.', '..'].includes(pattern)) return [join(folder, pattern)];
  return listFolder(folder)
    .filter((name) => minimatch(name, pattern, AS_DOUBLESTAR))
    .map((name) => join(folder, name));
}

/** A folder and all below it, each ahead of its own. `seen` ends a circle of links. */
function foldersFrom(folder: string, repository: Repository, seen: Set<string>): string[] {
  if (repository.kind(folder) !== 'folder' || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  return [folder, ...listFolder(folder).flatMap((name) => foldersFrom(join(folder, name), repository, seen))];
}

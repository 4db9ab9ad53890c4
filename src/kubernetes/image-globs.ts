// Globs for images' names and tags. The only wildcard is `*`, and it matches `/` too.
import { DOCKER_HUB, fullName } from './images.ts';

export function isGlob(text = ''): boolean {
  return text.includes('*');
}

/** As `fullName`. A wildcard at the start may stand for any host, and one after Docker Hub's for any of its users. */
export function fullGlob(glob: string): string {
  const [first = '', ...rest] = glob.split('/');
  if (first.startsWith('*') || (isGlob(first) && first.includes('.'))) return glob;
  const full = fullName(glob);
  return rest.length === 1 && rest[0]?.startsWith('*') && /[.:]/.test(first)
    ? full.replace(`${DOCKER_HUB}/library/`, `${DOCKER_HUB}/`)
    : full;
}

/** What each wildcard stands for, the earlier ones for as little as they can. Undefined where the text does not fit. */
export function matchGlob(glob: string, text: string): string[] | undefined {
  const [head = '', ...pieces] = glob.split('*');
  if (pieces.length === 0 || !text.startsWith(head)) return glob === text ? [] : undefined;
  const parts: string[] = [];
  let done = head.length;
  for (const [index, piece] of pieces.entries()) {
    const at = index === pieces.length - 1 ? text.length - piece.length : text.indexOf(piece, done);
    if (at < done || !text.startsWith(piece, at)) return undefined;
    parts.push(text.slice(done, at));
    done = at + piece.length;
  }
  return parts;
}

/** Puts the parts in the place of the wildcards, in order. */
export function fillGlob(glob: string, parts: readonly string[]): string {
  let next = 0;
  return glob.replaceAll('*', () => parts[next++] ?? '');
}

// YAML text to values that know their lines.
import { once, sortedLastIndex } from 'lodash-es';
import { Failure, UsageFailure } from '../../findings/failure.ts';
import type { Path } from '../../findings/path.ts';
import type { Document } from '../../yaml/document.ts';
import { removeAt } from '../../yaml/edit/edit.ts';
import { textOf } from '../../yaml/scalar.ts';
import { splitDocuments } from '../../yaml/split.ts';
import { entryAt, nodeAt, type Entry, type Node } from '../../yaml/tree.ts';
import { valueOf } from '../../yaml/value.ts';
import { Given, type PatchSource } from './given.ts';

/** What messages call a line of the text. */
export type LineNamer = (line: number) => string;

const CORRECT = 'Correct the YAML.';

/**
 * The documents that are not blank. The text has LF for every line break. With `isTrimmed`, a block that ends the text
 * has no last line break.
 */
export function documentsOf(text: string, nameLine: LineNamer, isTrimmed = false): Given[] {
  const lineStarts = once(() => [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]);
  let end = 0;
  try {
    return splitDocuments(Buffer.from(text), '', undefined, true).flatMap((document) => {
      end += document.separator.length + document.body.length;
      const start = end - document.body.length;
      if (isTrimmed && end === text.length) trimLastBlock(document.root, document.body.length);
      const given = read(document, (offset) => sortedLastIndex(lineStarts(), start + offset), nameLine);
      return given.isAbsent ? [] : [given];
    });
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof UsageFailure) throw error;
    const line = /(\d+)(?: of )?$/.exec(error.site.location ?? '')?.[1];
    throw new UsageFailure(error.message, CORRECT, { location: nameLine(Number(line ?? 1)) });
  }
}

function read(document: Document, lineAt: (offset: number) => number, nameLine: LineNamer): Given {
  const { root } = document;
  const refuse = (offset: number, message: string, remedy: string): never => {
    throw new UsageFailure(message, remedy, { location: nameLine(lineAt(offset)) });
  };
  const value = valueOf(root);
  document.assertExact();
  if (document.ignoredFrom !== undefined)
    refuse(
      document.ignoredFrom,
      'text follows the end of the document',
      'Indent it evenly, or start the next document with "---".',
    );
  const twice = repeatedKeyIn(root);
  if (twice)
    refuse(
      twice.place?.start ?? 0,
      `the key ${JSON.stringify(twice.key)} is given twice`,
      'Join the two, or put "---" between two documents.',
    );
  const startOf = (path: Path): number => {
    const places = path.map((_, depth) => entryAt(root, path.slice(0, depth + 1))?.place);
    return (places.findLast(Boolean) ?? (root.type === 'scalar' ? root.origin : root.entries[0]?.place))?.start ?? 0;
  };
  const source: PatchSource = {
    locate(path, line) {
      const node = line === undefined ? undefined : nodeAt(root, path);
      // Only a literal block has the same lines in the file and in its value.
      if (line && node?.type === 'scalar' && node.origin && node.spelling.startsWith('|'))
        return nameLine(lineAt(node.origin.start) + line);
      return withinText(nameLine(lineAt(startOf(path))), line);
    },
    excerpt: (paths) => excerptOf(document, paths),
    spelling(path) {
      const node = nodeAt(root, path);
      return node?.type === 'scalar' ? textOf(node) : undefined;
    },
  };
  return new Given(value, source);
}

function excerptOf(document: Document, paths: readonly Path[]): string {
  const copy = document.clone();
  const prune = (path: Path, wanted: readonly Path[]): void => {
    const node = nodeAt(copy.root, path);
    if (node?.type !== 'map' || wanted.some(({ length }) => length === path.length)) return;
    for (const key of [...node.fields.keys()]) {
      const below = wanted.filter((each) => each[path.length] === key);
      if (below.length > 0) prune([...path, key], below);
      else removeAt(copy, [...path, key]);
    }
  };
  prune([], paths);
  return copy.render();
}

function trimLastBlock(node: Node | undefined, end: number): void {
  if (node?.type !== 'scalar') return node && trimLastBlock(node.entries.at(-1)?.value, end);
  if (node.style === 'block' && (node.origin?.end ?? 0) >= end) node.decoded = textOf(node).replace(/\n$/, '');
}

export function withinText(location: string, line: number | undefined): string {
  return line === undefined || line === 1 ? location : `${location}, line ${line} of the patch`;
}

/** Go would keep the later of the two, and the user would never learn that the first was lost. */
function repeatedKeyIn(node: Node): Entry | undefined {
  if (node.type === 'scalar') return undefined;
  for (const [, entry] of node.children()) {
    const isRepeat = entry.shadows && entry.role !== 'inherited' && entry.shadows.role !== 'inherited';
    const found = isRepeat ? entry : repeatedKeyIn(entry.value);
    if (found) return found;
  }
  return undefined;
}

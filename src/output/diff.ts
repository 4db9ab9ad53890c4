import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { Failure } from '../findings/failure.ts';
import { describe } from '../findings/words.ts';
import type { KubeObject } from '../manifest/object.ts';
import { objectsIn, readStream, writePart, type Part } from '../manifest/stream.ts';
import { withoutPasswords, withoutSecrets } from '../secrets/shown.ts';
import { toYaml } from '../yaml/edit/write.ts';
import { oneLine, printable, type Colours } from './terminal.ts';

/** The search for the shortest diff is quadratic in its length. Past this, the document is shown as replaced. */
const MAX_EDIT_LENGTH = 1000;
const UNREADABLE = '# Not shown: part of this document cannot be read, so it may hold a Secret.\n';

/** A unified diff of one document. One that `isNew` was not in the input. */
export function diffOf(part: Part, isNew: boolean, colours: Colours): string {
  const [first] = part.objects;
  // One that joins the stream only to leave it is bound elsewhere, and what matters is how it is repaired.
  const isPassing = isNew && first?.dropped;
  const before = isNew && !isPassing ? '' : part.document.body;
  const after = isPassing ? part.document.render() : (writePart(part)?.join('') ?? '');
  if (!first || after === before) return '';
  const [old = '', next = ''] = shownVersions([before, after], first);
  const hunks = structuredPatch('', '', old, next, '', '', { context: 3, maxEditLength: MAX_EDIT_LENGTH })?.hunks ?? [
    replaced(old, next),
  ];
  if (hunks.length === 0) return '';
  const name = oneLine(`${first.source ?? 'stdin'}\t${part.objects.length === 1 ? describe(first.id) : 'List'}`);
  const paint: Record<string, (text: string) => string> = { '-': colours.red, '+': colours.green };
  const lines = hunks.flatMap((hunk) => [
    colours.cyan(`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`),
    ...hunk.lines.map((text) => (paint[text.charAt(0)] ?? String)(printable(withoutPasswords(text)))),
  ]);
  return `${[colours.bold(`--- a/${name}`), colours.bold(`+++ b/${name}`), ...lines].join('\n')}\n`;
}

/** An empty range is named by the line before it. */
function range(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}

function linesOnly(body: string): string {
  const text = body.replaceAll('\r\n', '\n').replace(/^\n/, '');
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function replaced(old: string, next: string): StructuredPatchHunk {
  const [removed = [], added = []] = [old, next].map((text) => text.split('\n').slice(0, -1));
  const lines = [...removed.map((text) => `-${text}`), ...added.map((text) => `+${text}`)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

/** Two versions of a document as they may be shown. */
function shownVersions(bodies: readonly string[], peer: KubeObject): string[] {
  try {
    const versions = bodies.map((body) =>
      objectsIn(readStream(body, 'stdin')).map((object) => ({ object, masked: withoutSecrets(object, peer) })),
    );
    if (versions.flat().every(({ masked }) => masked === undefined)) return bodies.map(linesOnly);
    // Written anew from the data, since comments, aliases and overridden keys can each hold a Secret's values too.
    return versions.map((objects) =>
      objects.map(({ object, masked }) => toYaml(masked ?? object.get([]) ?? null)).join('---\n'),
    );
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return ['', UNREADABLE];
  }
}

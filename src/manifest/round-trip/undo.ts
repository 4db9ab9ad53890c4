// Takes back what Helm 4 has done to the chart's text before a post-renderer gets it.
import { HOOK } from '../../kubernetes/annotations.ts';
import { FILENAME_MARKER } from '../../kubernetes/origin.ts';
import type { Document } from '../../yaml/document.ts';
import {
  rewrittenBody,
  scalarEntriesMatching,
  textAfter,
  type FoundEntry,
  type Rewrite,
} from '../../yaml/edit/in-place.ts';
import { literalOrQuoted } from '../../yaml/edit/respell.ts';
import { keepsBlankLines, valueBeforeMisfolding } from '../../yaml/go-emitter.ts';
import { textOf } from '../../yaml/scalar.ts';
import { nodeAt, type Scalar } from '../../yaml/tree.ts';
import { valueOf } from '../../yaml/value.ts';
import { isKyamlAnnotation, SIGNS_AFTER_PASS } from './signs.ts';

/** What one version of Helm does to text. Each is undefined where it does something that we cannot take back. */
export interface TextHabits {
  /** It writes folded scalars as `yaml/go-emitter.ts` describes. */
  readonly misfolds: boolean | undefined;
  /** It puts a blank line before the comment that ends a document. */
  readonly padsLastComment: boolean | undefined;
  /** Without a post-renderer, it trims a document's end. Otherwise it adds a line break to all but a hook. */
  readonly trimsDocuments: boolean | undefined;
}

/** Answers for one habit. It is asked only where the answer decides a value. */
export type AskHabit = (habit: keyof TextHabits, found: FoundEntry) => Promise<boolean>;

const SOURCES_OF_COPIES: Readonly<Record<string, string>> = {
  'internal.config.kubernetes.io/path': 'config.kubernetes.io/path',
  'internal.config.kubernetes.io/id': 'config.k8s.io/id',
  'config.kubernetes.io/path': 'internal.config.kubernetes.io/path',
  'config.k8s.io/id': 'internal.config.kubernetes.io/id',
};
/** Helm adds its marker after all else, so what comes before the marker was the end of the document. */
const ONLY_MARKER = new RegExp(`^\\s*(?:annotations:\\s+)?(?:${FILENAME_MARKER}: .*\\s*)?$`);
const ONLY_COMMENTS = /^\n(?:#.*\n+)+$/;

/** The document's text, with the values that Helm would send if it had no post-renderer. */
export async function beforeRoundTrip(document: Document, ask: AskHabit): Promise<string> {
  const rewrites: Rewrite[] = [];
  for (const found of scalarEntriesMatching(document, SIGNS_AFTER_PASS)) {
    const rewrite = dropCopiedAnnotation(found) ?? (await restoreBlock(found, ask));
    if (rewrite) rewrites.push(rewrite);
  }
  return document.separator + rewrittenBody(document, rewrites);
}

async function restoreBlock(found: FoundEntry, ask: AskHabit): Promise<Rewrite | undefined> {
  const { value: scalar } = found.entry;
  if (scalar.type !== 'scalar' || scalar.style !== 'block' || !scalar.origin) return undefined;
  const unfolded = await unfoldedText(scalar, found, ask);
  const text = keepsBlankLines(scalar) ? await withPlainEnd(unfolded, found, ask) : unfolded;
  // Helm could not read a leading tab back from the block that it wrote.
  if (text === textOf(scalar) && !text.startsWith('\t')) return undefined;
  return { ...scalar.origin, text: literalOrQuoted(scalar, text) };
}

async function unfoldedText(scalar: Scalar, found: FoundEntry, ask: AskHabit): Promise<string> {
  const asRead = textOf(scalar);
  const before = scalar.spelling.startsWith('>') ? valueBeforeMisfolding(scalar) : undefined;
  return before !== undefined && before !== asRead && (await ask('misfolds', found)) ? before : asRead;
}

/** The blank lines that a `|+` scalar has at the end of its document, without a post-renderer. */
async function withPlainEnd(text: string, found: FoundEntry, ask: AskHabit): Promise<string> {
  const after = textAfter(found);
  if (ONLY_COMMENTS.test(after)) return (await ask('padsLastComment', found)) ? text.slice(0, -1) : text;
  if (!ONLY_MARKER.test(after)) return text;
  if (await ask('trimsDocuments', found)) return text.trim() && `${text.trimEnd()}\n`;
  return nodeAt(found.document.root, ['metadata', 'annotations', HOOK]) ? text : `${text}\n`;
}

/** kyaml writes its copy in single quotes, after all of the chart's own annotations. */
function dropCopiedAnnotation({ document, parent, path, entry }: FoundEntry): Rewrite | undefined {
  const source = isKyamlAnnotation(path) ? parent.fields.get(SOURCES_OF_COPIES[entry.key] ?? '') : undefined;
  if (!source || entry.value.style !== 'single' || valueOf(source.value) !== valueOf(entry.value)) return undefined;
  const at = parent.entries.indexOf(entry);
  const [earlier, later] = [parent.entries.slice(0, at), parent.entries.slice(at + 1)];
  const isAdded =
    earlier.includes(source) && later.every(({ key }) => key === FILENAME_MARKER || key in SOURCES_OF_COPIES);
  const next = later[0]?.place;
  if (!isAdded || !next || document.body.slice(entry.place.end, next.start).includes('#')) return undefined;
  return { start: entry.place.start, end: next.start, text: '' };
}

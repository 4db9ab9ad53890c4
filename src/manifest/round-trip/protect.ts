// Spells manifests so that Helm reads the same values from them after it has rewritten or trimmed them.
import {
  rewrittenBody,
  scalarEntriesMatching,
  textAfter,
  type FoundEntry,
  type Rewrite,
} from '../../yaml/edit/in-place.ts';
import { literalOrQuoted } from '../../yaml/edit/respell.ts';
import { toJson } from '../../yaml/edit/write.ts';
import { isMiswrittenByGo, keepsBlankLines } from '../../yaml/go-emitter.ts';
import { doubleQuote } from '../../yaml/go-scalars.ts';
import { textOf } from '../../yaml/scalar.ts';
import { splitDocuments } from '../../yaml/split.ts';
import { valueOf } from '../../yaml/value.ts';
import { RENDERED } from '../templates.ts';
import { isKyamlAnnotation, SIGNS_BEFORE_PASS } from './signs.ts';

const KEEPING_HEADER = /[|>]\d?\+/g;

type Rule = (found: FoundEntry) => Rewrite | undefined;

/** For a post-renderer's output under Helm 4, which passes it through kyaml. */
export function safeFromRoundTrip(text: string): string {
  const rule: Rule = (found) =>
    hideAnnotation(found) ?? respellBlock(found) ?? quoteLastBlock(found) ?? spellNull(found) ?? quoteTagged(found);
  return rewriteEntries(text, SIGNS_BEFORE_PASS, rule);
}

/** For a chart's template. Helm removes or adds blank lines at the end of each document, by its version. */
export function safeFromTrimming(text: string): string {
  return rewriteEntries(text, KEEPING_HEADER, quoteLastBlock);
}

function rewriteEntries(text: string, signs: RegExp, rule: Rule): string {
  if (text.search(signs) === -1) return text;
  const documents = splitDocuments(Buffer.from(text), 'the repaired manifests', RENDERED).map((document) => {
    const rewrites = scalarEntriesMatching(document, signs).flatMap((found) => rule(found) ?? []);
    return document.separator + rewrittenBody(document, rewrites);
  });
  return documents.join('');
}

/** kyaml does not look into a merge, and Kubernetes reads what a merge holds as the map's own keys. */
function hideAnnotation({ path, entry }: FoundEntry): Rewrite | undefined {
  if (!isKyamlAnnotation(path)) return undefined;
  const { start, end } = entry.place;
  return { start, end, text: `<<: ${toJson({ [entry.key]: valueOf(entry.value) })}` };
}

function respellBlock({ entry: { value } }: FoundEntry): Rewrite | undefined {
  if (value.type !== 'scalar' || !value.origin || !isMiswrittenByGo(value)) return undefined;
  return { ...value.origin, text: literalOrQuoted(value, textOf(value)) };
}

/** A comment after the block is no protection, since kyaml puts a blank line before a document's last comment. */
function quoteLastBlock(found: FoundEntry): Rewrite | undefined {
  const { value } = found.entry;
  if (value.type !== 'scalar' || !value.origin || !keepsBlankLines(value)) return undefined;
  const isLast = !/^[ \t]*(?!(?:annotations:|postrenderer\.helm\.sh\/))[^\s#]/m.test(textAfter(found));
  return isLast ? { ...value.origin, text: doubleQuote(textOf(value)) } : undefined;
}

/** kyaml writes an empty string for a value that is left out inside brackets. */
function spellNull({ parent, entry: { place } }: FoundEntry): Rewrite | undefined {
  if (parent.style === 'block' || place.valueStart < place.end) return undefined;
  return { start: place.end, end: place.end, text: place.indicatorEnd === -1 ? ': null' : ' null' };
}

/** kyaml drops the tag `!`, which makes a string of `! 12`. */
function quoteTagged({ entry: { value } }: FoundEntry): Rewrite | undefined {
  if (value.type !== 'scalar' || !value.origin || value.tag !== '!' || value.style !== 'plain') return undefined;
  return value.spelling ? { ...value.origin, text: doubleQuote(textOf(value)) } : undefined;
}

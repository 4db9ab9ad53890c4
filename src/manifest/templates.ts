// Which of a chart's templates a document was rendered from.
import { FILENAME_MARKER } from '../kubernetes/origin.ts';
import type { Document, Provenance } from '../yaml/document.ts';

export const RERENDER =
  'Correct the template or the values that feed it; "helm template --debug" shows the rendered text.';

const PREAMBLE = /^(?:[ \t]*(?:\r\n?|\n))?(?:# Source: [^\r\n]*(?:\r\n?|\n))?/;

/** Helm 3 names the template in a comment. */
export function sourceCommentOf(document: Document): string | undefined {
  return /^[^\r\n]*\r?\n?# Source: ([^\r\n]+)/.exec(document.body)?.[1];
}

/** It searches the text, since the YAML may be broken. */
export const RENDERED: Provenance = {
  remedy: RERENDER,
  originOf: (document) => ({
    file:
      document.source ??
      sourceCommentOf(document) ??
      document.body.split(`${FILENAME_MARKER}: `)[1]?.match(/^['"]?([^'"\r\n]+)/)?.[1],
    start: PREAMBLE.exec(document.body)?.[0].length ?? 0,
  }),
};

// A draw of letters does not show how the chart would escape it, but the value that takes its place may need that.
import { maxBy, uniq } from 'lodash-es';
import { PERCENT, PLAIN, QUOTED, type Encoding } from '../../../secrets/encodings.ts';

/** Where a draw stands. */
export interface Setting {
  readonly before: string;
  readonly after: string;
  /** The text that the place had. */
  readonly old: string;
}

/** They end a string or a word in some language. */
const NEEDS_ESCAPE = /['"`\\&<>$#;\s]/;

/** `encodings` are those that the draws allow. Gives undefined where the right one cannot be told. */
export function spellingOf(
  value: string,
  encodings: readonly Encoding[],
  { before, after, old }: Setting,
): string | undefined {
  const texts = uniq(encodings.map(({ encode }) => encode(value)));
  if (texts.length === 1) return texts[0];
  const asBefore = maxBy(
    texts.filter((text) => old.includes(text)),
    'length',
  );
  if (asBefore !== undefined) return asBefore;
  const isInUrl = after.startsWith('@') && /:\/\/[^\s/:@]*:$/.test(before);
  const isQuoted = after.startsWith('"') && before.endsWith('"');
  const escape = isInUrl ? PERCENT : isQuoted ? QUOTED : undefined;
  if (escape && encodings.includes(escape)) return escape.encode(value);
  const isAlone = before === '' && after.trim() === '';
  return encodings.includes(PLAIN) && (isAlone || !NEEDS_ESCAPE.test(value)) ? value : undefined;
}

// Spellings that both `yaml` and Go's reader take, and read differently. They are refused, since an edit could go astray.
import { CST } from 'yaml';

const BLANK = ['space', 'newline', 'comment', 'doc-mode', 'scalar'];

/** Follows the lexemes of one slice. */
export class Disputes {
  private depth = 0;
  private isPlain = false;
  private afterPlain = false;

  /** What is wrong with this lexeme, if anything. `next` is the character after it. */
  judge(lexeme: string, next: string): string | undefined {
    const { afterPlain } = this;
    const type = this.isPlain ? 'plain' : CST.tokenType(lexeme);
    this.isPlain = type === 'scalar';
    if (BLANK.includes(type ?? '')) return undefined;
    this.afterPlain = type === 'plain';
    if (type === 'flow-map-start' || type === 'flow-seq-start') this.depth++;
    if (type === 'flow-map-end' || type === 'flow-seq-end') this.depth--;

    if ((type === 'anchor' || type === 'alias') && !/^.[\w-]+$/.test(lexeme)) {
      return 'the name after "&" or "*" may hold only letters, digits, "_" and "-"';
    }
    if ((type === 'plain' || type === 'byte-order-mark') && lexeme.startsWith('\ufeff')) {
      return 'a byte order mark stands inside the document';
    }
    if (this.depth <= 0) return undefined;
    if (type === 'plain' && /^:|\?/.test(lexeme)) return 'inside brackets, text with "?" or a leading ":" needs quotes';
    const needsSpace = type === 'tag' || (type === 'map-value-ind' && afterPlain);
    return needsSpace && /\S/.test(next) ? 'inside brackets, a colon or a tag needs a space after it' : undefined;
  }
}

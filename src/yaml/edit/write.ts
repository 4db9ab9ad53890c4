// Text for nodes that have no place in the source, or that are written at another place than their own.
import { doubleQuote } from '../go-scalars.ts';
import { primitiveOf, scalarOf } from '../scalar.ts';
import { stays, type Collection, type Entry, type Node, type Scalar } from '../tree.ts';
import { nodeOf, type Value } from '../value.ts';
import { openBlock, pad, shift, splitLines } from './lines.ts';

/** The text of a copied collection with its edits, and the column that its lines are indented from. */
export interface Excerpt {
  readonly lines: readonly string[];
  readonly column: number;
}

/** A value after a colon or a dash: what stays on that line, and the lines that follow. */
export interface Written {
  readonly head: string;
  readonly rest: readonly string[];
  /** A block collection or a block scalar, so that a comment stands after the head and not after the last line. */
  readonly isBlock: boolean;
}

export class Writer {
  constructor(
    private readonly json: boolean,
    private readonly excerptOf?: (copy: Collection) => Excerpt,
  ) {}

  key(key: string): string {
    return this.json ? doubleQuote(key) : scalarOf(key).spelling;
  }

  /** In flow style, or JSON. Only a copied collection can take several lines, and those go deeper than `column`. */
  flow(node: Node, column: () => number): string {
    if (node.type === 'scalar') return this.flowScalar(node);
    const excerpt = node.style === 'flow' ? this.excerpt(node) : undefined;
    if (excerpt) {
      const [first = '', ...rest] = excerpt.lines;
      return rest.length === 0 ? first : [first, ...shift(rest, excerpt.column, column() + 1)].join('\n');
    }
    const entries = [...node.children()].map(([, entry]) => this.flowEntry(node.type, entry, column)).join(', ');
    return node.type === 'map' ? `{${entries}}` : `[${entries}]`;
  }

  flowEntry(type: Collection['type'], { key, value }: Entry, column: () => number): string {
    return (type === 'map' ? `${this.key(key)}: ` : '') + this.flow(value, column);
  }

  /** Lines in block style, indented to this column. */
  block(collection: Collection, column: number): string[] {
    const excerpt = this.excerpt(collection);
    if (excerpt) return shift(excerpt.lines, excerpt.column, column);
    return [...collection.children()].flatMap(([, entry]) => this.blockEntry(collection.type, entry, column));
  }

  blockEntry(type: Collection['type'], { key, value, comments }: Entry, column: number): string[] {
    const lead = pad(column) + (type === 'map' ? `${this.key(key)}:` : '-');
    const { head, rest, isBlock } = this.value(value, column);
    const lines = [head ? `${lead} ${head}` : lead, ...rest];
    if (comments?.beside) lines[isBlock ? 0 : rest.length] += comments.beside;
    else if (type === 'list' && !head && /^ *[^\s#]/.test(rest[0] ?? ''))
      lines.splice(0, 2, lead + rest[0]?.slice(lead.length));
    if (!comments) return lines;
    return [...shift(comments.above, 0, column), ...lines, ...below(lines, comments.below, column)];
  }

  /** The value of an entry in block style that stands at this column. */
  value(node: Node, column: number): Written {
    if (node.type !== 'scalar' && !this.isInline(node))
      return { head: '', rest: this.block(node, column + 2), isBlock: true };
    if (node.type !== 'scalar' || !keepsSpelling(node)) {
      const [head = '', ...rest] = this.flow(node, () => column + 1).split('\n');
      return { head, rest, isBlock: false };
    }
    const [head = '', ...rest] = splitLines(node.spelling);
    return { head, rest: shift(rest, (node.origin?.indent ?? 0) + 1, column + 1), isBlock: node.style === 'block' };
  }

  /** A whole document. */
  document(node: Node): string {
    const isInline = node.type === 'scalar' || this.isInline(node);
    return `${isInline ? this.flow(node, () => 0) : this.block(node, 0).join('\n')}\n`;
  }

  private isInline(node: Collection): boolean {
    if (node.style === 'flow' && hasOwnText(node)) return true;
    return (node.type === 'map' ? node.fields.size : node.items.length) === 0;
  }

  private excerpt(node: Collection): Excerpt | undefined {
    return hasOwnText(node) ? this.excerptOf?.(node) : undefined;
  }

  private flowScalar(scalar: Scalar): string {
    const { style, spelling, origin } = scalar;
    const fits =
      style === 'plain' ? /^[\w.+~/-][\w.+ /-]*$/.test(spelling) : style !== 'block' && !spelling.includes('\n');
    if (origin && fits && keepsSpelling(scalar)) return spelling;
    const value = primitiveOf(scalar);
    return typeof value === 'string' && (this.json || style === 'double')
      ? doubleQuote(value)
      : scalarOf(value).spelling;
  }
}

/** Comments after an entry's lines. They stay out of a block scalar by standing level with the entry. */
export function below(lines: readonly string[], comments: readonly string[], column: number): string[] {
  const isOpen = comments.length > 0 && openBlock(lines) !== undefined;
  return comments.map((comment) => pad(column) + (isOpen ? comment.trimStart() : comment));
}

function hasOwnText({ span, loaded }: Collection): boolean {
  return span !== undefined && (!loaded?.length || loaded.some(stays));
}

/** A tag is not part of the spelling, some text is plain only inside brackets, and an alias's string is one line. */
function keepsSpelling(scalar: Scalar): boolean {
  const { style, spelling, tag, isEcho } = scalar;
  if (isEcho && typeof primitiveOf(scalar) === 'string') return false;
  return tag === undefined && (style !== 'plain' || !/^[-?]?$|^[-?:]\s|:$/.test(spelling));
}

/** A whole YAML document. */
export function toYaml(value: Value): string {
  return new Writer(false).document(nodeOf(value));
}

/** JSON that keeps 64-bit integers whole, and that Go's YAML reader takes as well. */
export function toJson(value: Value): string {
  return new Writer(true).flow(nodeOf(value), () => 0);
}

// The tree by way of `yaml`: for flow collections, and for a whole document whose outline is not certain.
import { Composer, isAlias, isMap, isScalar, Lexer, Parser } from 'yaml';
import type { CST, Pair, ParsedNode, Scalar as YamlScalar, YAMLSeq } from 'yaml';
import { MAX_DEPTH, MAX_PARSED_ENTRIES, TOO_DEEP } from '../limits.ts';
import { problemOf } from '../problems.ts';
import { keyOf, scalarAt, scalarOf } from '../scalar.ts';
import { Collection, type Entry, type Node, type Source } from '../tree.ts';
import { Anchors, withInherited } from './aliases.ts';
import { Disputes } from './disputed.ts';
import { blockScalarEnd, lineStart, UNSURE } from './extents.ts';

// Failsafe leaves typing to go-scalars.ts. Go takes duplicate keys, and a comment with no space before it.
const OPTIONS = { schema: 'failsafe', uniqueKeys: false, strict: false, keepSourceTokens: true } as const;
const MERGE_TAG = 'tag:yaml.org,2002:merge';
const ENTRY_MARKS = new Set([':', '-', '?', ',']);
const TOO_MANY_PARSED = `more than ${MAX_PARSED_ENTRIES} keys and list items stand in one document with an anchor, a tag or a fault`;
const WRITE_PLAINLY = 'Write the document without those, or split it.';

export function parseSlice(source: Source, start: number, end: number): Node {
  const [document, second] = new Composer({ ...OPTIONS, resolveKnownTags: false }).compose(tokens(source, start, end));
  // Escapes are judged when a string is decoded, since Go knows one more.
  const error = document?.errors.find(({ code }) => code !== 'BAD_DQ_ESCAPE');
  if (error) source.fail(start + error.pos[0], problemOf(error.code));
  if (second) source.fail(start + second.range[0], problemOf('UNEXPECTED_TOKEN'));
  return document?.contents ? new Builder(source, start).build(document.contents, 0, 0).value : scalarOf(null);
}

export function parseEntries(source: Source, start: number, end: number): Entry[] {
  const node = parseSlice(source, start, end);
  return node.type === 'scalar' ? [] : node.entries;
}

/** Feeds the parser by hand, to stop at the depth limit before the input has filled the memory. */
function* tokens(source: Source, start: number, end: number): Generator<CST.Token> {
  const parser = new Parser();
  const disputes = new Disputes();
  let entries = 0;
  for (const lexeme of new Lexer().lex(source.text.slice(start, end))) {
    const at = start + parser.offset;
    const dispute = disputes.judge(lexeme, source.text.charAt(at + lexeme.length));
    if (dispute) source.fail(at, `ambiguous YAML: ${dispute}`);
    if (ENTRY_MARKS.has(lexeme) && ++entries > MAX_PARSED_ENTRIES) source.fail(at, TOO_MANY_PARSED, WRITE_PLAINLY);
    yield* parser.next(lexeme);
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > MAX_DEPTH + 2) source.fail(start + parser.offset, TOO_DEEP);
  }
  source.hold(entries, start);
  yield* parser.end();
}

interface Built {
  readonly value: Node;
  readonly anchor?: Node;
  readonly start: number;
  readonly end: number;
}

function isProperty(token: CST.SourceToken): boolean {
  return token.type === 'anchor' || token.type === 'tag';
}

class Builder {
  private readonly anchors: Anchors;

  constructor(
    private readonly source: Source,
    private readonly base: number,
  ) {
    this.anchors = new Anchors(source);
  }

  build(node: ParsedNode, indent: number, depth: number): Built {
    const start = this.base + node.range[0];
    const end = this.base + node.range[1];
    if (isAlias(node)) return { ...this.anchors.resolve(node.source, start, depth), start, end };
    const define = this.anchors.begin(node.anchor);
    const built = isScalar(node) ? this.scalar(node, start, end, indent) : this.collection(node, start, end, depth + 1);
    define(built.value);
    return built;
  }

  private scalar(node: YamlScalar.Parsed, start: number, nodeEnd: number, indent: number): Built {
    const isBlock = node.srcToken?.type === 'block-scalar';
    const end = isBlock ? blockScalarEnd(this.source.text, start, indent) : nodeEnd;
    if (end === UNSURE) this.source.fail(start, problemOf('UNEXPECTED_TOKEN'));
    return { value: scalarAt(this.source, start, end, indent, node.tag), start, end };
  }

  private collection(
    node: Exclude<ParsedNode, YamlScalar | { source: string }>,
    start: number,
    end: number,
    depth: number,
  ): Built {
    const style = !node.flow ? 'block' : node.srcToken ? 'flow' : 'braceless';
    const entries = isMap(node)
      ? node.items.flatMap((pair) => this.pair(pair, style === 'block', depth))
      : this.items(node, depth);
    const last = style === 'flow' ? undefined : entries.findLast((entry) => entry.place)?.place;
    return { value: new Collection(isMap(node) ? 'map' : 'list', style, entries), start, end: last?.end ?? end };
  }

  private pair(pair: Pair<ParsedNode, ParsedNode | null>, inBlock: boolean, depth: number): Entry[] {
    const key = this.build(pair.key, 0, depth);
    if (key.value.type !== 'scalar') {
      this.source.fail(key.start, 'a map or list is used as a key, as in a "{{ }}" that was not rendered');
    }
    if (key.start === key.end) this.source.fail(key.start, 'a colon has no key before it');
    const lead = pair.srcToken?.start.find((token) => isProperty(token) || token.type === 'explicit-key-ind');
    const start = lead ? this.base + lead.offset : key.start;
    const entry = this.entry(start, key.end, pair.srcToken?.sep ?? [], pair.value, inBlock, depth);
    entry.key = keyOf(key.value);
    const isMerge = key.value.tag === MERGE_TAG || (key.value.spelling === '<<' && (key.value.tag ?? '!') === '!');
    return isMerge ? withInherited(entry, this.source) : [entry];
  }

  private items(list: YAMLSeq.Parsed, depth: number): Entry[] {
    // Tokens that hold only a comment or a trailing comma have no item.
    const tokensOfItems = (list.srcToken?.items ?? []).filter(
      (item) => item.value ?? item.sep ?? item.start.some((token) => isProperty(token) || token.type.endsWith('-ind')),
    );
    return list.items.map((item, index) => {
      const before = tokensOfItems[index]?.start ?? [];
      const lead = before.find((token) => isProperty(token) || token.type.endsWith('-ind'));
      const start = this.base + (lead?.offset ?? item.range[0]);
      return this.entry(start, start, before, item, !list.flow, depth);
    });
  }

  /** `before` are the tokens ahead of the value: the colon or dash, then its anchor and tag. */
  private entry(
    start: number,
    keyEnd: number,
    before: readonly CST.SourceToken[],
    node: ParsedNode | null,
    inBlock: boolean,
    depth: number,
  ): Entry {
    const indicator = before.find(({ type }) => type === 'map-value-ind' || type === 'seq-item-ind');
    const indicatorEnd = indicator ? this.base + indicator.offset + 1 : -1;
    const properties = before.filter(isProperty).map(({ offset, source }) => [offset, offset + source.length] as const);
    const indent = inBlock ? start - lineStart(this.source.text, start) : 0;
    const built = node && this.build(node, indent, depth);
    const written = built && built.end > built.start ? built : undefined;
    const [first, last] = [properties[0], properties.at(-1)];
    const end = written?.end ?? (last ? this.base + last[1] : Math.max(indicatorEnd, keyEnd));
    const valueStart = first ? this.base + first[0] : (written?.start ?? end);
    const value = built?.value ?? scalarOf(null);
    const inline = value.style !== 'block' || built?.anchor !== undefined;
    return { key: '', value, anchor: built?.anchor, place: { start, keyEnd, indicatorEnd, valueStart, end, inline } };
  }
}

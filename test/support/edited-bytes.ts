// Which bytes an edit may change, worked out with the `yaml` package alone.
import { isDeepStrictEqual } from 'node:util';
import { isAlias, isCollection, isMap, isPair, isScalar, isSeq, Lexer, parseDocument, visit } from 'yaml';
import type { Path } from '../../src/findings/path.ts';
import { valueAt, type Edit } from './random-edits.ts';

type Range = [start: number, end: number];

/** YAML 1.1 has Go's `yes`, `0755` and `<<`. */
export function readIndependently(text: string) {
  const document = parseDocument(text, { version: '1.1', uniqueKeys: false, keepSourceTokens: true });
  if (document.errors.length > 0) throw document.errors[0];
  return document;
}

export const dataOf = (text: string) => readIndependently(text).toJS({ maxAliasCount: -1 });

export const commentsIn = (text: string) =>
  [...new Lexer().lex(text)]
    .filter((lexeme, index, all) => lexeme.startsWith('#') && all[index - 1] !== '\x1f')
    .flatMap((lexeme) => lexeme.trim().split(/ +(?=#)/));

const isMerge = (item: any) => isPair(item) && (item.key as any).source === '<<' && (item.key as any).type === 'PLAIN';

export class Layout {
  private readonly document;

  constructor(readonly text: string) {
    this.document = readIndependently(text);
  }

  /** The node at a path, unless an alias or a merge supplies it. */
  nodeAt(path: Path): any {
    return path.reduce((node: any, step) => {
      const item = this.itemsAt(node, step).at(-1);
      return isPair(item) ? item.value : item;
    }, this.document.contents);
  }

  /** Several, where a key is repeated. */
  private itemsAt(node: any, step: string | number): any[] {
    if (isSeq(node)) return node.items.slice(Number(step), Number(step) + 1);
    return isMap(node) ? node.items.filter((pair: any) => pair.key.value === step) : [];
  }

  /** Whether the path runs through block collections only, and none of them is merged. */
  isInBlock(path: Path) {
    return path.every((_, depth) => {
      const node = this.nodeAt(path.slice(0, depth));
      return isCollection(node) && !node.flow && !node.items.some(isMerge);
    });
  }

  /** A key or dash with its value. In block style its comments are part of it, and in brackets a comma is. */
  private extentOf(parent: any, item: any, withCommentsAbove: boolean): Range {
    const { text } = this;
    const tokens = parent.srcToken.items.filter((each: any) => each.key ?? each.value ?? each.start.some(isLead));
    const lead = tokens[parent.items.indexOf(item)].start.find(isLead);
    let [start, end] = [lead?.offset ?? (item.key ?? item).range[0], this.endOf(item)];
    if (parent.flow) {
      start -= /,?\s*$/.exec(text.slice(0, start))![0].length;
      return [start, end + /^\s*,?\s*/.exec(text.slice(end))![0].length];
    }
    const column = start - text.lastIndexOf('\n', start) - 1;
    const above = withCommentsAbove ? /(?:\r?\n *(?:#.*)?)*$/ : /(?:\r?\n *)?$/;
    start -= above.exec(text.slice(0, start))![0].length;
    end += new RegExp(`^.*(?:\\r?\\n(?: {${column + 1},}#.*| *(?=\\r?\\n)))*`).exec(text.slice(end))![0].length;
    return [start, end];
  }

  /** A comment may stand between an entry in brackets and its comma. */
  private commasAround(parent: any, item: any): Range[] {
    const commas: number[] = parent.srcToken.items.flatMap((each: any) =>
      each.start.flatMap(({ type, offset }: any) => (type === 'comma' ? offset : [])),
    );
    const index = parent.items.indexOf(item);
    return commas.slice(Math.max(index - 1, 0), index + 1).map((at): Range => [at, at + 1]);
  }

  private endOf(item: any): number {
    if (isPair(item)) return this.endOf(item.value ?? item.key);
    if (isCollection(item) && !item.flow) return this.endOf(item.items.at(-1));
    return this.text.slice(0, item.range[1]).trimEnd().length;
  }

  /** The text of the entry at a path, for its comments. */
  textAt(path: Path) {
    const parent = this.nodeAt(path.slice(0, -1));
    return this.text.slice(...this.extentOf(parent, this.itemsAt(parent, path.at(-1)!).at(-1), false));
  }

  /** The ranges that an edit may change. An empty one is a place where it may add text. */
  changeable(edit: Edit, before: any): Range[] {
    const ranges: Range[] = [];
    const entry = (path: Path, isMoved = false): void => {
      if (path.length === 0) return void ranges.push([0, this.text.length]);
      const parent = this.nodeAt(path.slice(0, -1));
      if (!isCollection(parent) || parent.items.some(isMerge)) return entry(path.slice(0, -1));
      for (const item of this.itemsAt(parent, path.at(-1)!))
        ranges.push(this.extentOf(parent, item, isMoved), ...this.commasAround(parent, item));
    };
    const addition = (path: Path): void => {
      const node = this.nodeAt(path);
      if (!isCollection(node) || node.items.length === 0 || node.items.some(isMerge)) return entry(path);
      for (const item of node.items) {
        const end = this.endOf(item);
        const lineEnd = end + /^.*/.exec(this.text.slice(end))![0].length;
        const start = (item as any).range?.[0] ?? end;
        const places = [...this.extentOf(node, item, true), ...this.extentOf(node, item, false), start, end, lineEnd];
        const tail = this.text.slice(0, places[1]).trimEnd().length;
        ranges.push(...[...places, tail, Math.max(0, this.text.lastIndexOf('-', start))].map((at): Range => [at, at]));
      }
    };
    const removal = (path: Path, isMoved = false) =>
      Object.keys(valueAt(before, path.slice(0, -1))).length > 1 ? entry(path, isMoved) : entry(path.slice(0, -1));

    const { action, path, from } = edit;
    if (action === 'reorder') valueAt(before, path).forEach((_: unknown, at: number) => entry([...path, at], true));
    if (action === 'reorder') addition(path);
    else if (action === 'delete') removal(path);
    else if (action === 'insert' || valueAt(before, path) === undefined) addition(path.slice(0, -1));
    else entry(path, from !== undefined);
    if (action === 'rename') entry(from!);
    if (action === 'move') removal(from!, true);
    // From the wanted value alone, nobody can tell which of two equal items was edited.
    if (edit.whole) {
      path.forEach((step, depth) => {
        const [old, now] = [before, edit.wanted].map((value) => valueAt(value, path.slice(0, depth)));
        if (
          typeof step !== 'number' ||
          !hasTwins([...old, ...(action === 'delete' && depth === path.length - 1 ? [] : [now[step]])])
        )
          return;
        entry(path.slice(0, depth));
      });
    }
    return this.withAliases(ranges);
  }

  /** An alias is written out when its anchor changes or goes. */
  private withAliases(ranges: Range[]): Range[] {
    const edited = [...ranges];
    visit(this.document, {
      Alias: (_, alias, ancestors) => {
        const [start, end] = alias.resolve(this.document)!.range!;
        if (!edited.some(([from, to]) => from <= end && to >= start)) return;
        const [parent, item] = isPair(ancestors.at(-1)) ? ancestors.slice(-2) : [ancestors.at(-1), alias];
        edited.push(this.extentOf(parent, item, false));
      },
    });
    return edited;
  }

  /** The first text outside the ranges that the output lacks, or has more after. */
  firstLost(ranges: Range[], output: string): string | undefined {
    const kept: string[] = [];
    let done = 0;
    for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
      kept.push(this.text.slice(done, start));
      done = Math.max(done, end);
    }
    const last = this.text.slice(done);
    if (!output.startsWith(kept[0] ?? '')) return kept[0];
    let at = 0;
    for (const piece of kept) {
      at = output.indexOf(piece, at);
      if (at === -1) return piece;
      at += piece.length;
    }
    return output.slice(at).endsWith(last) ? undefined : last;
  }

  /** How each scalar at or below a path is written, but for those that an alias or a merge supplies, and empty ones. */
  spellings(path: Path, value: any): [Path, string][] {
    const node = this.nodeAt(path);
    if (isScalar(node) && node.range![1] > node.range![0]) {
      return [
        [
          path,
          this.text
            .slice(node.range![0], node.range![1])
            .replace(/^([|>]\S*) .*/, '$1')
            .trim()
            .replace(/\s+/g, ' '),
        ],
      ];
    }
    if (!isCollection(node) || isAlias(node)) return [];
    return Object.keys(value).flatMap((key) => this.spellings([...path, isSeq(node) ? Number(key) : key], value[key]));
  }
}

const isLead = ({ type }: { type: string }) => ['seq-item-ind', 'explicit-key-ind', 'anchor'].includes(type);
const hasTwins = (items: unknown[]) =>
  items.some((item, index) => items.slice(index + 1).some((other) => isDeepStrictEqual(item, other)));

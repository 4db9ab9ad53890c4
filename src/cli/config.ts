import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseAllDocuments, type Document, type ParsedNode } from 'yaml';
import { Failure, UsageFailure } from '../findings/failure.ts';
import { resolvePlain } from '../manifest/go-scalars.ts';
import { problemOf } from '../manifest/problems.ts';
import { readFile } from '../system/files.ts';
import { didYouMean } from './nearest.ts';
import { OPTION_ROWS, type Given, type OptionRow } from './option-table.ts';

const KEYS = new Map<string, OptionRow>(OPTION_ROWS.filter(([, row]) => !row.flagOnly));

/** The options in a config file, with its relative paths made absolute. */
export function readConfig(path: string): Given {
  return new ConfigFile(path).read();
}

class ConfigFile {
  private readonly lines = new LineCounter();

  constructor(private readonly path: string) {}

  read(): Given {
    // `yaml` takes a lone CR for no line break, so a first comment would swallow every option.
    const text = this.text().replaceAll(/\r\n?/g, '\n');
    // Failsafe keeps every scalar as it was typed: the namespace 0123 is not the number 123.
    const documents = parseAllDocuments(text, { schema: 'failsafe', lineCounter: this.lines });
    for (const { code, pos } of documents.flatMap(({ errors }) => errors))
      this.fail(pos[0], problemOf(code), 'Correct the file.');
    const [document, second] = documents.filter(({ contents }) => !isNothing(contents));
    if (second) this.fail(second.range[0], 'a config file holds one document', 'Join the two.');
    if (!document) return {};
    if (!isMap(document.contents))
      this.fail(document.range[0], 'a config file is a map of options', 'Write "namespace: shop" and the like.');
    const entries = document.contents.items.flatMap(({ key, value }) => {
      const name = isScalar(key) ? String(key.value) : '';
      const row = KEYS.get(name);
      // Editors find the JSON Schema of a JSON file by this key.
      if (name === '$schema') return [];
      if (!row) this.fail(key.range[0], `unknown key ${JSON.stringify(name)}`, didYouMean(name, [...KEYS.keys()]));
      return [[name, this.value(name, row, resolved(value, document), key.range[0], document)]];
    });
    return Object.fromEntries(entries) as Given;
  }

  private text(): string {
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(readFile(this.path));
    } catch (error) {
      if (error instanceof Failure) throw new UsageFailure(error.message, error.remedy);
      throw new UsageFailure(`${this.path} is not UTF-8`, 'Save it as UTF-8.');
    }
  }

  private value(name: string, row: OptionRow, node: ParsedNode | null, at: number, document: Document): unknown {
    if (!row.value) {
      const value = isScalar(node) && node.type === 'PLAIN' ? resolvePlain(String(node.value)) : undefined;
      return typeof value === 'boolean'
        ? value
        : this.fail(at, `${name} takes true or false`, `Write "${name}: true".`);
    }
    if (!row.many) return this.string(name, row, node, at);
    if (isNothing(node)) return [];
    if (!isSeq(node)) return [this.string(name, row, node, at)];
    return node.items.map((item) => this.string(name, row, resolved(item, document), item.range[0]));
  }

  private string(name: string, row: OptionRow, node: ParsedNode | null, at: number): string {
    const example = `Write "${name}: ${row.many ? `[${row.value}]` : row.value}".`;
    if (!isScalar(node) || isNothing(node))
      this.fail(at, `${name} takes ${row.many ? 'a list of strings' : 'a string'}`, example);
    const text = String(node.value);
    if (row.choices && !row.choices.includes(text))
      this.fail(at, `${name} cannot be ${JSON.stringify(text)}`, didYouMean(text, row.choices));
    const beside = resolve(dirname(this.path), text);
    const isPath = {
      path: true,
      program: /[/\\]/.test(text),
      source: existsSync(beside) || (/^\.|\.(?:ya?ml|json|tgz)$/.test(text) && !text.includes('://')),
    };
    return row.names && text !== '' && isPath[row.names] ? beside : text;
  }

  private fail(offset: number, message: string, remedy: string): never {
    throw new UsageFailure(message, remedy, { location: `${this.path}:${this.lines.linePos(offset).line}` });
  }
}

function resolved(node: ParsedNode | null, document: Document): ParsedNode | null {
  return isAlias(node) ? ((node.resolve(document) as ParsedNode | undefined) ?? null) : node;
}

function isNothing(node: ParsedNode | null): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && resolvePlain(String(node.value)) === null);
}

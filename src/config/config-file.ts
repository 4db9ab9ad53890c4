import { dirname, resolve } from 'node:path';
import {
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  parseAllDocuments,
  visit,
  type Document,
  type ParsedNode,
} from 'yaml';
import { Failure, UsageFailure } from '../findings/failure.ts';
import { isYamlText } from '../yaml/data.ts';
import { resolvePlain, type Primitive } from '../yaml/go-scalars.ts';
import { problemOf } from '../yaml/problems.ts';
import type { Files } from './files.ts';
import type { Layer } from './options.ts';
import { optionRow, type OptionRow } from './schema.ts';
import { isStandIn } from './stand-in.ts';

/** Gives the value of an unquoted scalar. `key` is the one that it stands under. */
type Typing = (text: string, key: unknown) => Primitive;

export function readConfigFiles(paths: readonly string[], files: Files): Layer[] {
  if (paths.includes('')) throw new UsageFailure('--config is empty', 'Write --config=FILE.');
  return [...new Set(paths.toReversed())].reverse().map((path) => readConfigFile(path, files));
}

/** A config file as a layer of options, with its relative paths made absolute. */
export function readConfigFile(path: string, files: Files): Layer {
  const lines = new LineCounter();
  const lineAt = (offset: number): string => `${path}:${lines.linePos(offset).line}`;
  const fail = (offset: number, message: string, remedy: string): never => {
    throw new UsageFailure(message, remedy, { location: lineAt(offset) });
  };
  // `yaml` takes a lone CR for no line break, so a first comment would swallow every option.
  const text = textOfFile(path, files).replaceAll(/\r\n?/g, '\n');
  const documents = parseAllDocuments(text, { schema: 'failsafe', merge: true, lineCounter: lines });
  for (const { code, pos } of documents.flatMap(({ errors }) => errors))
    fail(pos[0], problemOf(code), 'Correct the file.');
  const [document, second] = documents.filter(({ contents }) => !isNothing(contents));
  if (second) fail(second.range[0], 'a config file holds one document', 'Join the two.');
  if (!document) return { given: {}, files, isConfig: true };
  const { contents, range } = document;
  if (!isMap(contents))
    return fail(range[0], 'a config file is a map of options', 'Write "namespace: shop" and the like.');

  const dataOf = (type: Typing): Record<string, unknown> => {
    try {
      return typedData(document, type);
    } catch {
      return fail(range[0], 'an alias has no anchor or expands too far, or "<<" is given no map', 'Correct the file.');
    }
  };
  // Text stays as it was typed: the namespace 0123 is not the number 123.
  const textOf = (spelt: string): Primitive => (resolvePlain(spelt) === null ? null : spelt);
  const asText = dataOf(textOf);
  const asData = dataOf(resolvePlain);
  // Editors find the JSON Schema of a JSON file by this key.
  const names = Object.keys(asText).filter((name) => name !== '$schema');
  const valueOf = (name: string): unknown => {
    const row = optionRow(name);
    if (row?.isYaml || !row?.value) return asData[name];
    if (name === 'image') return dataOf((spelt, key) => (key === 'optional' ? resolvePlain : textOf)(spelt)).image;
    const resolved = (each: unknown): unknown => (typeof each === 'string' ? besideFile(each, row, path, files) : each);
    return Array.isArray(asText[name]) ? asText[name].map(resolved) : resolved(asText[name]);
  };
  return {
    given: Object.fromEntries(names.map((name) => [name, valueOf(name)])),
    files,
    isConfig: true,
    folder: resolve(dirname(path)),
    locate(steps): string {
      const key = contents.items.find((pair) => isScalar(pair.key) && pair.key.source === steps[0])?.key;
      const inner = steps.map((_, depth) => depth > 0 && document.getIn(steps.slice(0, depth + 1), true));
      return lineAt((inner.findLast(isNode) ?? key)?.range?.[0] ?? range[0]);
    },
  };
}

function textOfFile(path: string, files: Files): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(files.read(path));
  } catch (error) {
    if (error instanceof Failure) throw new UsageFailure(error.message, error.remedy);
    throw new UsageFailure(`${path} is not UTF-8`, 'Save it as UTF-8.');
  }
}

/** The document's data, with each unquoted value typed by `type`. */
function typedData(document: Document, type: Typing): Record<string, unknown> {
  const copy = document.clone();
  visit(copy, {
    Scalar(role, node, ancestors) {
      if (role === 'key' || node.type !== 'PLAIN' || node.tag?.endsWith(':str')) return;
      const parent = ancestors.at(-1);
      node.value = type(String(node.value), isPair(parent) && isScalar(parent.key) ? parent.key.value : undefined);
    },
  });
  return copy.toJS({ maxAliasCount: 10_000 }) as Record<string, unknown>;
}

function besideFile(text: string, { names }: OptionRow, file: string, files: Files): string {
  if (!names || text === '' || text === '-' || isStandIn(text)) return text;
  if (names === 'path-or-yaml' && isYamlText(text)) return text;
  const beside = resolve(dirname(file), text);
  if (names === 'program') return /[/\\]/.test(text) ? beside : text;
  const looksLocal = /^\.|\.(?:ya?ml|json|tgz)$/.test(text) && !text.includes('://');
  return names !== 'source' || looksLocal || files.kind(beside) ? beside : text;
}

function isNothing(node: ParsedNode | null): boolean {
  return node === null || (isScalar(node) && node.type === 'PLAIN' && resolvePlain(String(node.value)) === null);
}

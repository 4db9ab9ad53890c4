import { splitDocuments } from './split.ts';
import { valueOf, type Value } from './value.ts';

/** The documents of a YAML file that holds no Kubernetes objects, as Go reads them. */
export function readData(content: Buffer, name: string): Value[] {
  return splitDocuments(content, name).map((document) => valueOf(document.root));
}

/** For an option that takes a file's path or its text: several lines, or JSON. */
export function isYamlText(text: string): boolean {
  return /\n|^\s*\{/.test(text);
}

import type { Path } from '../../findings/path.ts';
import { Document } from '../document.ts';
import { nodeAt } from '../tree.ts';
import { valueOf, type Fields } from '../value.ts';
import { carriedFrom } from './edit.ts';
import { writerFor } from './splice.ts';
import { toYaml } from './write.ts';

/** The map at a path as a document of its own, with these fields first. One in brackets is written anew, in block style. */
export function extract(document: Document, path: Path, first: Fields): Document {
  const node = nodeAt(document.root, path);
  const start = Object.keys(first).length > 0 ? toYaml(first) : '';
  const writer = writerFor(document.view.text, document.root);
  const { value } = carriedFrom(document, path);
  const text = node?.style === 'block' ? writer.document(value) : toYaml(valueOf(value));
  return new Document(document.position, '', start + text);
}

// Cuts a stream where Kubernetes does: at every line that starts with `---`, whatever it is inside of.
import { isUtf8 } from 'node:buffer';
import { Failure } from '../findings/failure.ts';
import { Document, type Position } from './document.ts';
import { MAX_INPUT_BYTES } from './limits.ts';

const SEPARATOR = /^\ufeff?(?:---(?:[ \t]*\r?\n\ufeff)?)?/;

/** Each is decoded by itself, so that one wide letter doubles the memory of one document and not of all. */
export function splitDocuments(bytes: Buffer, input: string): Document[] {
  if (bytes.length > MAX_INPUT_BYTES) {
    throw new Failure(`${input} is over ${MAX_INPUT_BYTES / 2 ** 20} MiB`, 'Split the release into smaller ones.');
  }
  const documents: Document[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf('\n---', start) + 1 || bytes.length;
    documents.push(documentOf(bytes.subarray(start, end), { input, previous: documents.at(-1) }));
    start = end;
  }
  return documents;
}

function documentOf(bytes: Buffer, position: Position): Document {
  const text = bytes.toString();
  const separator = SEPARATOR.exec(text)?.[0] ?? '';
  const body = text.slice(separator.length);
  const document = new Document(position, separator, body);
  if (!isUtf8(bytes)) {
    throw new Failure('the text is not UTF-8', 'Save it as UTF-8.', document.site(body.indexOf('\ufffd')));
  }
  if (separator.endsWith('-') && /^[^\s#]/.test(body)) {
    throw new Failure('text follows "---" with no line break', 'Put "---" on a line of its own.', document.site(0));
  }
  return document;
}

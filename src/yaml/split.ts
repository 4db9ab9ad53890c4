// Cuts a stream where Kubernetes does: at every line that starts with `---`, whatever it is inside of.
// Helm and kubectl miss a `---` between lone CRs and lose every object after it, so those two breaks become LF.
import { isUtf8 } from 'node:buffer';
import { Failure } from '../findings/failure.ts';
import { Document, type Position, type Provenance } from './document.ts';
import { MAX_DOCUMENTS, MAX_INPUT_BYTES, SPLIT_IT } from './limits.ts';
import { isBlank } from './read/extents.ts';

const SEPARATOR = /^\ufeff?(?:---(?:[ \t]*\r?\n\ufeff)?)?/;
const SEPARATOR_BEFORE_CR = /^(\ufeff?---[ \t]*(?:#[^\r\n]*)?)\r(?!\n)/;

interface Piece {
  readonly text: string;
  readonly isUtf8: boolean;
}

/** Bytes in resizable memory are used up. */
export function splitDocuments(bytes: Buffer, input: string, provenance?: Provenance): Document[] {
  if (bytes.length > MAX_INPUT_BYTES) {
    throw new Failure(`${input} is over ${MAX_INPUT_BYTES / 2 ** 20} MiB`, SPLIT_IT);
  }
  const cuts = cutsOf(bytes);
  if (cuts.length > MAX_DOCUMENTS) throw new Failure(`${input} holds more than ${MAX_DOCUMENTS} documents`, SPLIT_IT);
  const held = { entries: 0 };
  let previous: Document | undefined;
  return piecesOf(bytes, cuts).map((piece) => (previous = documentOf(piece, { input, previous, provenance, held })));
}

/**
 * Each is decoded by itself, so that one wide letter doubles the size of one document and not of all. The last is first,
 * so that the bytes can be given back as the text grows.
 */
function piecesOf(bytes: Buffer, cuts: number[]): Piece[] {
  const { byteOffset, length } = bytes;
  const memory = bytes.buffer as ArrayBuffer;
  const pieces: Piece[] = [];
  for (let end = length, start = cuts.pop(); start !== undefined; end = start, start = cuts.pop()) {
    const piece = Buffer.from(memory, byteOffset + start, end - start);
    const text = piece.toString();
    pieces.push({ text: end < length && text.endsWith('\r') ? `${text.slice(0, -1)}\n` : text, isUtf8: isUtf8(piece) });
    if (memory.resizable) memory.resize(byteOffset + start);
  }
  return pieces.reverse();
}

/** Where each document starts, up to one more than the limit. */
function cutsOf(bytes: Buffer): number[] {
  const cuts = bytes.length > 0 ? [0] : [];
  for (const start of ['\n---', '\r---']) {
    for (let at = bytes.indexOf(start); at !== -1 && cuts.length <= MAX_DOCUMENTS; at = bytes.indexOf(start, at + 1)) {
      if (start === '\n---' || isBlank(bytes[at + 4] ?? 10)) cuts.push(at + 1);
    }
  }
  return cuts.sort((a, b) => a - b);
}

function documentOf({ text: given, isUtf8 }: Piece, position: Position): Document {
  const text = given.replace(SEPARATOR_BEFORE_CR, '$1\n');
  const separator = SEPARATOR.exec(text)?.[0] ?? '';
  const body = text.slice(separator.length);
  const document = new Document(position, separator, body);
  if (!isUtf8) {
    throw new Failure('the text is not UTF-8', 'Save it as UTF-8.', document.site(body.indexOf('\ufffd')));
  }
  if (separator.endsWith('-') && /^[^\s#]/.test(body)) {
    throw new Failure('text follows "---" with no line break', 'Put "---" on a line of its own.', document.site(0));
  }
  return document;
}

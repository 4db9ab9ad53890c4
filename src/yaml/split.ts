// Cuts a stream where Kubernetes does: at every line that starts with `---`, whatever it is inside of.
// Helm and kubectl miss a `---` between lone CRs and lose every object after it, so those two breaks become LF.
import { isUtf8 } from 'node:buffer';
import { Failure } from '../findings/failure.ts';
import { Document, RARE_BREAKS, type Position, type Provenance } from './document.ts';
import { MAX_DOCUMENTS, MAX_INPUT_BYTES, SPLIT_IT } from './limits.ts';
import { isBlank, isBreak } from './read/extents.ts';

const SEPARATOR = /^\ufeff?(?:---(?:[ \t]*\r?\n\ufeff)?)?/;
const SEPARATOR_BEFORE_CR = /^(\ufeff?---[ \t]*(?:#[^\r\n]*)?)\r(?!\n)/;

const LF = 10;
/** Each time costs two calls to the kernel. */
const GIVEN_BACK_BYTES = 64 * 1024;

interface Piece {
  readonly text: string;
  readonly isUtf8: boolean;
}

/** Bytes in resizable memory are used up. */
export function splitDocuments(bytes: Buffer, input: string, provenance?: Provenance, keepsKeys = false): Document[] {
  if (bytes.length > MAX_INPUT_BYTES) {
    throw new Failure(`${input} is over ${MAX_INPUT_BYTES / 2 ** 20} MiB`, SPLIT_IT);
  }
  // One search of the bytes spares each document several of its text.
  const isSimple =
    !RARE_BREAKS.some((letter) => bytes.includes(letter)) && linesWith('...', bytes).next().done === true;
  const cuts = cutsOf(bytes);
  if (cuts.length > MAX_DOCUMENTS) throw new Failure(`${input} holds more than ${MAX_DOCUMENTS} documents`, SPLIT_IT);
  const held = { entries: 0 };
  let previous: Document | undefined;
  return piecesOf(bytes, cuts).map(
    (piece) => (previous = documentOf(piece, { input, previous, provenance, keepsKeys, held }, isSimple)),
  );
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
    if (memory.resizable && memory.byteLength - byteOffset - start >= GIVEN_BACK_BYTES)
      memory.resize(byteOffset + start);
  }
  return pieces.reverse();
}

/** Where each document starts, up to one more than the limit. */
function cutsOf(bytes: Buffer): number[] {
  const cuts = bytes.length > 0 ? [0] : [];
  for (const at of linesWith('---', bytes)) {
    if ((bytes[at - 1] === LF || isBlank(bytes[at + 3] ?? LF)) && cuts.push(at) > MAX_DOCUMENTS) break;
  }
  return cuts;
}

/** The lines after the first that start with a marker. A search stops at each first letter, so that is no line break. */
function* linesWith(marker: string, bytes: Buffer): Generator<number> {
  for (let at = bytes.indexOf(marker, 1); at !== -1;) {
    if (isBreak(bytes[at - 1] ?? 0)) yield at;
    at += marker.length;
    while (bytes[at] === bytes[at - 1] && at < bytes.length) at++;
    at = bytes.indexOf(marker, at);
  }
}

function documentOf({ text: given, isUtf8 }: Piece, position: Position, isSimple: boolean): Document {
  const text = given.replace(SEPARATOR_BEFORE_CR, '$1\n');
  const separator = SEPARATOR.exec(text)?.[0] ?? '';
  const body = text.slice(separator.length);
  const document = new Document(position, separator, body, isSimple);
  if (!isUtf8) {
    throw new Failure('the text is not UTF-8', 'Save it as UTF-8.', document.site(body.indexOf('\ufffd')));
  }
  if (separator.endsWith('-') && /^[^\s#]/.test(body)) {
    throw new Failure('text follows "---" with no line break', 'Put "---" on a line of its own.', document.site(0));
  }
  return document;
}

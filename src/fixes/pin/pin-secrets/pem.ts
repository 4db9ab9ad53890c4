// The PEM blocks in a text, however it indents or escapes them.
import { editLayers, layersOf } from '../../../secrets/encodings.ts';

export interface PemBlock {
  /** `CERTIFICATE`, `RSA PRIVATE KEY`. */
  readonly label: string;
  /** Its base64, with no line ends. */
  readonly body: string;
}

const BLOCK = /-----BEGIN ([A-Z ]+)-----((?:\s|\\n)*)((?:[A-Za-z\d+/=\s]|\\n)+)-----END \1-----/g;

function bodyIn(text: string): string {
  return text.replace(/\s|\\n/g, '');
}

export function pemBlocksIn(text: string): PemBlock[] {
  const matches = layersOf(text).flatMap((layer) => [...layer.matchAll(BLOCK)]);
  return matches.map(([, label = '', , body = '']) => ({ label, body: bodyIn(body) }));
}

export function isOnlyPem(text: string): boolean {
  return text.replace(BLOCK, '').trim() === '';
}

export function pemText({ label, body }: PemBlock, lineEnd = '\n'): string {
  return [`-----BEGIN ${label}-----`, ...(body.match(/.{1,64}/g) ?? []), `-----END ${label}-----`].join(lineEnd);
}

/** `replacements` is by body. A block keeps the line ends and the indent of the one that it replaces. */
export function withPemBlocks(text: string, replacements: ReadonlyMap<string, PemBlock>): string {
  return editLayers(text, (layer) =>
    layer.replace(BLOCK, (whole, _: string, lineEnd: string, body: string) => {
      const block = replacements.get(bodyIn(body));
      return block && block.body !== bodyIn(body) ? pemText(block, lineEnd) : whole;
    }),
  );
}

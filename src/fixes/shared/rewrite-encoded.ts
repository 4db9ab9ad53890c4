// Edits the text inside a Secret's base64 data.
import type { Path } from '../../findings/path.ts';
import { decodedAt } from '../../secrets/encoded.ts';
import type { Replacement } from '../../yaml/edit/edit.ts';
import type { Resource } from '../resource.ts';

/** The replacements are in order, and point into the decoded text. */
export function rewriteEncoded(
  secret: Resource,
  path: Path,
  replacements: readonly Replacement[],
  message: string,
): void {
  const old = decodedAt(secret, path);
  let [text, done] = ['', 0];
  for (const { index, from, to } of replacements) {
    text += old.slice(done, index) + to;
    done = index + from.length;
  }
  const [from, to] = [secret.string(path)?.trimEnd() ?? '', Buffer.from(text + old.slice(done)).toString('base64')];
  secret.rewrite(path, [{ index: 0, from, to }], message);
}

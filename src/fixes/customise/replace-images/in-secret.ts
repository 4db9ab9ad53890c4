// Images in a Secret's data. Whatever is taken for one is changed and shown, so only a sure, whole reference counts.
import type { Path } from '../../../findings/path.ts';
import { hostOf, looksLikeRegistry, type ImageReference } from '../../../kubernetes/images.ts';
import type { Reader } from '../../../manifest/reader.ts';
import { decodedAt, secretEntries } from '../../../secrets/encoded.ts';
import { mentionsInText, VERSION } from './in-text.ts';
import { namesImage, type ImageMention } from './mention.ts';

const CREDENTIAL = /pass|pwd|token|secret|auth|cred|login|key$/i;

export function mentionsInSecret(secret: Reader): ImageMention[] {
  return [
    ...secretEntries(secret, 'stringData').flatMap((path) => mentionsInSecretText(path, secret.string(path) ?? '')),
    ...secretEntries(secret, 'data')
      .flatMap((path) => mentionsInSecretText(path, decodedAt(secret, path)))
      .map((mention) => ({ ...mention, isEncoded: true })),
  ];
}

/** A warning of what is unsure shows no value, and none is given of what is called a credential. */
export function mentionsInSecretText(path: Path, text: string, name: string = String(path.at(-1))): ImageMention[] {
  return mentionsInText(path, text, name).flatMap((found): ImageMention | [] => {
    const mention = { ...found, isSecret: true };
    const { image, verdict, name: called = '' } = found;
    if (namesImage(called) || verdict === 'registry') return mention;
    if (!image || verdict !== 'image' || (CREDENTIAL.test(called) && image.digest === undefined)) return [];
    return isSure(image) ? mention : { ...mention, verdict: 'possible' };
  });
}

/** `registry.example/robot:hunter2` is a login, though it reads as a reference. */
function isSure({ name, tag = '', digest }: ImageReference): boolean {
  const isInRegistry = looksLikeRegistry(hostOf(name) ?? '') && name.split('/').length > 2;
  return digest !== undefined || VERSION.test(tag) || isInRegistry;
}

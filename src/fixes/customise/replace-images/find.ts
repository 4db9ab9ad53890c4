// Which strings of an object are looked at, and as what.
import { EACH, endsWith, type Path } from '../../../findings/path.ts';
import { LAST_APPLIED } from '../../../kubernetes/annotations.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import { INJECTED_IMAGE, parseImage } from '../../../kubernetes/images.ts';
import { DESCRIBING_KEY, isPolicy, POD_SPECS } from '../../../kubernetes/pod-specs.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { Reader } from '../../../manifest/reader.ts';
import { isSecretData, mayShow } from '../../../secrets/shown.ts';
import { mentionsInSecret, mentionsInSecretText } from './in-secret.ts';
import { mentionsInText } from './in-text.ts';
import { namesImage, type ImageMention } from './mention.ts';
import { mentionUnderKey } from './under-key.ts';

/** Nothing in `redis:7` tells that it is an image, so no part of an object can be passed over by its text. */
const EVERY_PART = [''];
const CONTAINERS = /^(?:containers|initContainers|ephemeralContainers)$/;
const IMAGE_KEY = /^(?:image|imageName|baseImage)$/;
const ARGUMENTS = /^(?:args|command|\w+Args)$/;
/** The `image` of a Ceph volume is a disk. */
const NO_IMAGES_BELOW = /^(?:labels|matchLabels|selector|nodeSelector|managedFields|rbd|binaryData)$/;

export function imageMentionsIn(object: Reader): ImageMention[] {
  if (isCrd(object)) return [];
  const mentions = object.groupKind === 'Secret' ? mentionsInSecret(object) : mentionsInFields(object);
  // A program that is told a registry puts that before a name with no host. Any other leaves it to Docker Hub.
  if (mentions.some(({ verdict }) => verdict === 'registry')) return mentions;
  return mentions.map((mention) =>
    mention.verdict === 'likely' && mention.name !== undefined ? { ...mention, verdict: 'image' } : mention,
  );
}

function mentionsInFields(object: Reader): ImageMention[] {
  const isCustom = !isBuiltIn(object.id);
  const isConfigMap = object.groupKind === 'ConfigMap';
  if (!isCustom && !isConfigMap && !POD_SPECS.has(object.groupKind)) return [];
  const mentions: ImageMention[] = [];
  const visit = (path: Path, text: string | undefined): boolean => {
    const key = path.at(-1);
    if (path[0] === 'status' || key === 'apiVersion' || key === LAST_APPLIED) return false;
    if (text === undefined) return !endsWith(path, [NO_IMAGES_BELOW]);
    const open = isConfigMap ? inConfigMap(path, text) : inField(object, path, text, isCustom);
    if (open.length === 0) return false;
    // A value that only resembles an image may be a copy of a password.
    const mayBeCopy = open.every(({ verdict, index }) => verdict !== 'image' && index === 0) && !mayShow(object, path);
    const called = open[0]?.name;
    const found = mayBeCopy || isSecretData(object, path) ? mentionsInSecretText(path, text, called) : open;
    const describes =
      isCustom && (isPolicy(object.id.apiVersion) || path.some((step) => DESCRIBING_KEY.test(String(step))));
    for (const mention of describes ? inDescription(found) : found) mentions.push(mention);
    return false;
  };
  object.walk(EVERY_PART, visit);
  const parts = new Set(mentions.flatMap(({ parts = {} }) => [parts.prefix, parts.tag, parts.digest].map(String)));
  return mentions.filter(({ path }) => !parts.has(String(path)));
}

function inConfigMap(path: Path, text: string): ImageMention[] {
  if (path[0] !== 'data') return [];
  const key = String(path.at(-1));
  const found = mentionsInText(path, text, key);
  const isWhole = IMAGE_KEY.test(key) && parseImage(text) !== undefined;
  return found.map((mention) => (isWhole && mention.verdict === 'likely' ? { ...mention, verdict: 'image' } : mention));
}

function inField(object: Reader, path: Path, text: string, isCustom: boolean): ImageMention[] {
  if (endsWith(path, [CONTAINERS, EACH, 'image']) || endsWith(path, ['volumes', EACH, 'image', 'reference'])) {
    return text === '' || text === INJECTED_IMAGE
      ? []
      : [{ path, index: 0, image: parseImage(text), verdict: 'image' }];
  }
  const parent = path.slice(0, -1);
  if (endsWith(path, [ARGUMENTS, EACH])) {
    const flag = object.string([...parent, Number(path.at(-1)) - 1]) ?? '';
    return mentionsInText(path, text, /^-[\w.-]+$/.test(flag) ? flag : '');
  }
  if (endsWith(path, [/env(?:Vars)?$/i, EACH, 'value']))
    return mentionsInText(path, text, object.string([...parent, 'name']) ?? '');
  const key = String(path.findLast((step) => typeof step === 'string'));
  const isAnnotation = parent.at(-1) === 'annotations';
  if (!isCustom && !isAnnotation) return [];
  if (!isAnnotation && (endsWith(path, [IMAGE_KEY]) || endsWith(path, [/image$/i, 'repository']))) {
    const mention = mentionUnderKey(object, path, text);
    return mention ? [mention] : [];
  }
  // `images: {web: ...}` and `image: {name: ...}` say it one level up.
  const name = namesImage(String(parent.at(-1))) ? 'image' : key;
  const found = mentionsInText(path, text, name);
  const isCalledImage = namesImage(name) && !text.includes('\n');
  return isCalledImage || parent.at(-1) === 'env' ? found : found.map(doubted);
}

/** A policy or a patch may bring an image, or only match one. Its patterns are none. */
function inDescription(mentions: readonly ImageMention[]): ImageMention[] {
  return mentions.filter(({ image }) => image?.tag ?? image?.digest).map(doubted);
}

function doubted(mention: ImageMention): ImageMention {
  return mention.verdict === 'registry' ? mention : { ...mention, verdict: 'possible' };
}

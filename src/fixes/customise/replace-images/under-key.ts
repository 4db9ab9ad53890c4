// Images under a custom resource's own keys, whole or in parts.
import type { Path } from '../../../findings/path.ts';
import { formatImage, hostOf, parseImage, splitImage } from '../../../kubernetes/images.ts';
import type { Reader } from '../../../manifest/reader.ts';
import { isFileName, type ImageMention, type Parts } from './mention.ts';

const PREFIX_KEYS = ['registry', 'imageRegistry', 'hub', 'repository'];
const TAG_KEYS = ['tag', 'imageTag'];
/** Beside one of these, a lone word such as `alpine` is a container's image and not a machine's. */
const CONTAINER_KEYS = ['imagePullPolicy', 'pullPolicy', 'imagePullSecrets', 'command', 'args', 'env', 'script'];

/** The string at `path` stands under `image`, `imageName`, `baseImage` or `image.repository`. */
export function mentionUnderKey(object: Reader, path: Path, text: string): ImageMention | undefined {
  const key = path.at(-1);
  const sibling = (keys: readonly string[]): Path | undefined =>
    keys.map((each) => [...path.slice(0, -1), each]).find((at) => at.at(-1) !== key && object.text(at));
  const written = splitImage(text);
  if (text === '' || text.includes('://') || isFileName(written.name)) return undefined;
  const prefix = key === 'repository' || hostOf(text) === undefined ? sibling(PREFIX_KEYS) : undefined;
  const hasOwnVersion = written.tag !== undefined || written.digest !== undefined;
  // An operator that takes a name with no tag appends its `version`.
  const tag = hasOwnVersion ? undefined : sibling(prefix || key === 'baseImage' ? [...TAG_KEYS, 'version'] : TAG_KEYS);
  const digest = hasOwnVersion ? undefined : sibling(['digest']);
  const isWhole = !prefix && !tag && !digest && (hasOwnVersion || (key !== 'repository' && key !== 'baseImage'));
  const parts: Parts | undefined = isWhole ? undefined : { prefix, tag, digest };
  const image = parseImage(
    formatImage({
      name: prefix ? `${object.text(prefix)}/${written.name}` : written.name,
      tag: tag ? object.text(tag) : written.tag,
      digest: digest ? object.text(digest) : written.digest,
    }),
  );
  const isClear =
    hasOwnVersion ||
    key === 'repository' ||
    hostOf(image?.name ?? '') !== undefined ||
    text.split('/').length === 2 ||
    // The images of machines have names like `ubuntu-22.04`, and stand further down.
    (path.length === 2 && /^[a-z-]+$/.test(text)) ||
    [...TAG_KEYS, ...CONTAINER_KEYS].some((each) => object.has([...path.slice(0, -1), each]));
  return { path, index: 0, image, parts, verdict: !image ? 'possible' : isClear ? 'image' : 'likely' };
}

import { groupBy } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { formatImage, fullName, splitImage, type ImageReference } from '../../../kubernetes/images.ts';
import type { Resource } from '../../resource.ts';
import { rewriteEncoded } from '../../shared/rewrite-encoded.ts';
import type { ImageMention, Parts } from './mention.ts';

export interface ImageChange {
  readonly mention: ImageMention;
  readonly from: ImageReference;
  readonly to: ImageReference;
}

/** Whether the keys that are there can hold the new version. To add one would be to guess at the schema. */
export function canWrite({ mention: { parts }, from, to }: ImageChange): boolean {
  if (!parts || (from.tag === to.tag && from.digest === to.digest)) return true;
  if (!parts.tag && !parts.digest) return (from.tag ?? from.digest) !== undefined;
  return (
    (to.tag === undefined) === (parts.tag === undefined) && (to.digest === undefined || parts.digest !== undefined)
  );
}

export function writeChanges(resource: Resource, changes: readonly ImageChange[]): void {
  for (const inOneString of Object.values(groupBy(changes, ({ mention }) => JSON.stringify(mention.path)))) {
    const [first] = inOneString;
    if (!first) continue;
    const { path, parts } = first.mention;
    const replacements = inOneString.map(({ mention, from, to }) => ({
      index: mention.index,
      from: formatImage(from),
      to: formatImage(to),
    }));
    const message = `replaced ${replacements.length === 1 ? 'the image' : `${replacements.length} images`}`;
    if (parts) writeParts(resource, path, parts, first.to, message);
    else if (first.mention.isEncoded) rewriteEncoded(resource, path, replacements, message);
    else resource.rewrite(path, replacements, message);
  }
}

function writeParts(resource: Resource, path: Path, parts: Parts, to: ImageReference, message: string): void {
  let { name } = to;
  if (parts.prefix) {
    const [full, old] = [fullName(name), splitImage(resource.string(path) ?? '').name];
    // `registry` holds a host alone. The other keys hold all that comes before the image's own name.
    const keepsName = full.endsWith(`/${old}`) && !/registry$/i.test(String(parts.prefix.at(-1)));
    const cut = keepsName ? full.length - old.length - 1 : full.indexOf('/');
    resource.set(parts.prefix, full.slice(0, cut), message);
    name = full.slice(cut + 1);
  }
  resource.set(path, parts.tag || parts.digest ? name : formatImage({ ...to, name }), message);
  if (parts.tag && to.tag !== undefined && to.tag !== resource.text(parts.tag))
    resource.set(parts.tag, to.tag, message);
  if (parts.digest && to.digest === undefined) resource.delete(parts.digest, message);
  else if (parts.digest && to.digest !== undefined) resource.set(parts.digest, to.digest, message);
}

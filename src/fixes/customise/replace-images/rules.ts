// What --image and --registry make of one reference.
import { escapeRegExp, maxBy, partition, sortBy } from 'lodash-es';
import { fillGlob, fullGlob, isGlob, matchGlob } from '../../../kubernetes/image-globs.ts';
import {
  DOCKER_HUB,
  formatImage,
  fullImage,
  fullName,
  parseImage,
  splitImage,
  type ImageReference,
} from '../../../kubernetes/images.ts';
import { OLD_HOST, type ImageOptions, type ImageRule, type RegistryRule } from '../options.ts';

export class ImageRules {
  private readonly byName = new Map<string, ImageRule[]>();
  /** The narrowest first. */
  private readonly globs: readonly ImageRule[];
  private readonly mirrors: readonly { readonly rule: RegistryRule; readonly holds: RegExp }[];

  constructor({ images, registries }: ImageOptions) {
    const [globs, exact] = partition(images, ({ from }) => isGlob(from.name));
    this.globs = sortBy(globs, ({ from }) => -formatImage(from).replaceAll('*', '').length);
    for (const rule of exact) this.byName.set(rule.from.name, [...(this.byName.get(rule.from.name) ?? []), rule]);
    this.mirrors = registries.map((rule) => ({
      rule,
      holds: new RegExp(`^${rule.to.split(OLD_HOST).map(escapeRegExp).join('[^/]+')}(?:/|$)`),
    }));
  }

  /** The image after --image, and the rules that made it. A new name may have a rule of its own. */
  replaced(original: ImageReference): { image: ImageReference; used: ImageRule[] } {
    const used: ImageRule[] = [];
    let image = original;
    for (let rule = this.ruleFor(image); rule && !used.includes(rule); rule = this.ruleFor(image)) {
      used.push(rule);
      image = applied(rule, image);
    }
    return { image, used };
  }

  /** A container's `image` that is no valid reference, such as `APP_IMAGE` or `web:`, if an --image makes it one. */
  placeholder(text: string): ImageReference | undefined {
    const image = splitImage(text);
    return parseImage(formatImage(this.replaced(image).image)) && image;
  }

  /** The image after --registry. */
  mirrored(image: ImageReference): ImageReference {
    const name = this.mirroredName(fullName(image.name));
    return name === undefined ? image : { ...image, name };
  }

  /** Where a full name, or the start of one, goes. Undefined where it stays. */
  mirroredName(name: string): string | undefined {
    const [host = ''] = name.split('/', 1);
    const matches = this.mirrors.flatMap(({ rule }) => {
      const prefix = prefixesOf(rule, host).find((each) => `${name}/`.startsWith(`${each}/`));
      return prefix === undefined ? [] : [{ rule, prefix }];
    });
    const best = maxBy(matches, ({ rule, prefix }) => (rule.from === undefined ? 0 : prefix.length));
    if (!best) return undefined;
    // A rule whose FROM lies under its own TO could never apply otherwise.
    const movesWithin = (holds: RegExp): boolean => best.rule.from !== undefined && holds.test(best.prefix);
    if (this.mirrors.some(({ rule, holds }) => holds.test(name) && !(rule === best.rule && movesWithin(holds))))
      return undefined;
    // A port's colon may not stand in a path.
    const to = best.rule.to.replaceAll(OLD_HOST, host.replace(':', '-'));
    // Where FROM is the whole name, a host alone would be no name.
    const cut =
      to.includes('/') || name === host ? best.prefix.length : Math.min(best.prefix.length, name.lastIndexOf('/'));
    const moved = to + name.slice(cut);
    return moved === name ? undefined : moved;
  }

  /** Whether an image is what a rule leaves behind, as on a second run. */
  isResultOf(rule: ImageRule, image: ImageReference): boolean {
    const { name, tag = image.tag, digest = image.digest } = rule.from;
    const replaced = this.replaced({ name, tag, digest }).image;
    const glob = fullGlob(replaced.name);
    const result = formatImage({ ...replaced, name: this.mirroredName(glob) ?? glob });
    return matchGlob(result, fullImage(image)) !== undefined;
  }

  private ruleFor(image: ImageReference): ImageRule | undefined {
    const fitting = this.byName.get(fullName(image.name))?.filter((rule) => fits(rule, image));
    const exact = fitting?.find(({ from }) => from.tag ?? from.digest) ?? fitting?.[0];
    return exact ?? this.globs.find((rule) => fits(rule, image) && !isMovedWithin(rule, image));
  }
}

export function fits({ from }: ImageRule, image: ImageReference): boolean {
  return (
    partsOf(from.name, image.name) !== undefined &&
    (from.tag === undefined || (image.tag !== undefined && matchGlob(from.tag, image.tag) !== undefined)) &&
    (from.digest ?? image.digest) === image.digest
  );
}

function partsOf(glob: string, name: string): string[] | undefined {
  return matchGlob(glob, fullGlob(name));
}

/** `shop/*=shop/old/*` fits its own results, which a second run must not move again. */
function isMovedWithin({ from, to }: ImageRule, image: ImageReference): boolean {
  if (to.name === undefined || !isGlob(to.name) || fullGlob(to.name) === from.name) return false;
  return partsOf(from.name, to.name) !== undefined && partsOf(fullGlob(to.name), image.name) !== undefined;
}

function applied({ from, to }: ImageRule, image: ImageReference): ImageReference {
  const { tag, digest } = (to.tag ?? to.digest) === undefined ? image : to;
  const name = to.name === undefined ? image.name : fillGlob(to.name, partsOf(from.name, image.name) ?? []);
  return { name, tag, digest };
}

/** `docker.io/nginx` may mean a user of Docker Hub, or its official image. */
function prefixesOf({ from }: RegistryRule, host: string): string[] {
  if (from === undefined) return [host];
  return from.startsWith(`${DOCKER_HUB}/`) ? [from, fullName(from)] : [from];
}

import { Failure } from '../../../findings/failure.ts';
import { nearest } from '../../../findings/nearest.ts';
import type { Path } from '../../../findings/path.ts';
import { commandLine, someOf } from '../../../findings/words.ts';
import { isGlob } from '../../../kubernetes/image-globs.ts';
import {
  canonicalHost,
  formatImage,
  fullImage,
  fullName,
  parseImage,
  type ImageReference,
} from '../../../kubernetes/images.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { InstalledJobs } from '../../shared/installed-jobs.ts';
import { OLD_HOST, type ImageOptions, type ImageRule } from '../options.ts';
import { imageMentionsIn } from './find.ts';
import { warnOfLeftovers } from './leftovers.ts';
import type { ImageMention } from './mention.ts';
import { fits, ImageRules } from './rules.ts';
import { canWrite, writeChanges, type ImageChange } from './write.ts';

/** One use of an image: as the chart has it, after --image, and after --registry too. */
export interface ImageUse {
  readonly original: ImageReference;
  readonly replaced: ImageReference;
  readonly final: ImageReference;
  readonly resource: Resource;
  readonly path: Path;
}

export const replaceImages: Fix = {
  name: 'replace-images',
  isAsked: hasImageRules,
  run(resources, context) {
    replaceImagesIn(resources, context.options, new InstalledJobs(context));
  },
};

export function hasImageRules({ images, registries }: ImageOptions): boolean {
  return images.length + registries.length > 0;
}

/** With no rules it changes nothing, and warns of all that it is unsure of. */
export function replaceImagesIn(
  resources: readonly Resource[],
  options: ImageOptions,
  jobs = new InstalledJobs(),
): ImageUse[] {
  const rules = new ImageRules(options);
  const isListing = !hasImageRules(options);
  const unused = new Set(options.images.filter(({ isOptional }) => !isOptional));
  const uses: ImageUse[] = [];
  for (const resource of resources) {
    const [changes, left]: [ImageChange[], ImageMention[]] = [[], []];
    for (const mention of imageMentionsIn(resource)) {
      const { path, image, verdict } = mention;
      const original = image ?? (verdict === 'image' ? rules.placeholder(resource.string(path) ?? '') : undefined);
      if (!original || verdict === 'registry') {
        const moves = original ? rules.mirroredName(prefixOf(original)) !== undefined : options.registries.length > 0;
        if (isListing || moves) left.push(mention);
        continue;
      }
      const { image: replaced, used } = rules.replaced(original);
      const change = { mention, from: original, to: rules.mirrored(replaced) };
      const differs = formatImage(change.to) !== formatImage(original);
      if (verdict === 'image' || (verdict === 'likely' && used.some(({ from }) => !isGlob(from.name)))) {
        if (used.length > 0 && !parseImage(formatImage(replaced))) refuseInvalid(resource, change);
        if (!canWrite(change)) refuseParts(resource, change);
        for (const rule of used) unused.delete(rule);
        uses.push({ original, replaced, final: change.to, resource, path });
        if (differs) changes.push(change);
      } else if (isListing || differs) left.push(mention);
    }
    warnOfLeftovers(resource, left, isListing ? 'is not listed' : 'was left as it is');
    writeChanges(resource, changes);
    jobs.warnIfChanged(
      resource,
      changes.map(({ mention }) => mention.path),
    );
  }
  // Helm runs a post-renderer on a chart that renders nothing, too.
  if (resources.length > 0) refuseUnused([...unused], uses, rules);
  refuseMerged(uses);
  return uses;
}

/** A mirror that drops the old host can give two images one name, and one pod would then run the other's. */
function refuseMerged(uses: readonly ImageUse[]): void {
  const sources = new Map<string, ImageReference>();
  for (const { replaced, final, resource, path } of uses) {
    const [from, to] = [fullImage(replaced), fullImage(final)];
    const other = sources.get(to) ?? replaced;
    if (from === to || final.digest !== undefined) continue;
    sources.set(to, other);
    if (fullImage(other) === from) continue;
    const flag = commandLine(['--image', `${fullName(replaced.name)}=${fullName(other.name)}`]);
    const remedy = `Put ${OLD_HOST} in the mirror's path, or give each a --registry FROM=TO. If they are one image, say so: ${flag}`;
    resource.fail(path, `${fullImage(other)} and ${from} would both become ${to}`, remedy);
  }
}

function prefixOf(image: ImageReference): string {
  return formatImage(image).replace(/^[^/]+/, canonicalHost);
}

function refuseInvalid(resource: Resource, { mention, from, to }: ImageChange): never {
  const message = `--image would make ${formatImage(to)} of ${formatImage(from)}, which is no valid reference`;
  return resource.fail(mention.path, message, 'Narrow the glob, or give that image an --image of its own.');
}

function refuseParts(resource: Resource, { mention, from, to }: ImageChange): never {
  return resource.fail(
    mention.path,
    `${formatImage(from)} is written in parts here, and its keys cannot hold ${formatImage(to)}`,
    'Set these keys with a --patch, or give --image only the parts that they have.',
  );
}

function refuseUnused(unused: readonly ImageRule[], uses: readonly ImageUse[], rules: ImageRules): void {
  const present = [...new Map(uses.map(({ original }) => [fullImage(original), original])).values()];
  const rule = unused.find((each) => !present.some((image) => fits(each, image) || rules.isResultOf(each, image)));
  if (!rule) return;
  const names = [...new Set(present.map(({ name }) => fullName(name)))].sort();
  const lastPart = (name: string): string => name.slice(name.lastIndexOf('/') + 1);
  const meant = nearest(lastPart(rule.from.name), names.map(lastPart));
  const near = present.filter(({ name }) => lastPart(name) === meant).map(fullImage);
  const found = near.length > 0 ? `The nearest: ${someOf(near)}` : `The images: ${someOf(names, 5) || 'none'}`;
  throw new Failure(
    `--image ${rule.text} matches nothing: no image is ${formatImage(rule.from)}`,
    `${found}. "helm-fixup images" lists them all. In a config file that other charts share, give the entry "optional: true".`,
  );
}

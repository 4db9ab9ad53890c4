// What may be an image, and was left.
import { groupBy, uniq } from 'lodash-es';
import { commandLine, someOf } from '../../../findings/words.ts';
import { formatImage, fullName } from '../../../kubernetes/images.ts';
import type { Resource } from '../../resource.ts';
import type { ImageMention } from './mention.ts';

const BY_HAND = "change it with the chart's values or a --patch.";

/** One warning for each string and verdict, however many references the string holds. */
export function warnOfLeftovers(resource: Resource, mentions: readonly ImageMention[], outcome: string): void {
  const groups = groupBy(mentions, ({ path, verdict, image }) => JSON.stringify([path, verdict, !image]));
  for (const group of Object.values(groups)) {
    const [first] = group;
    if (!first) continue;
    const { path, verdict, image } = first;
    const names = someOf(uniq(group.flatMap((mention) => (mention.image ? formatImage(mention.image) : []))));
    if (first.isSecret) {
      resource.warn(path, `this may name an image or a registry, and ${outcome}`, `If it does, ${BY_HAND}`);
    } else if (!image) {
      resource.warn(
        path,
        `this may name an image, but is no whole, valid reference, and ${outcome}`,
        `If it does, ${BY_HAND}`,
      );
    } else if (verdict === 'registry') {
      resource.warn(path, `${names} may be where a program finds its images, and ${outcome}`, `If it is, ${BY_HAND}`);
    } else if (verdict === 'likely') {
      const flag = commandLine(['--image', `${image.name}=${fullName(image.name)}`]);
      resource.warn(
        path,
        `${names} may be an image, but names no registry, and ${outcome}`,
        `If it is on Docker Hub, say so: ${flag}`,
      );
    } else {
      resource.warn(path, `${names} may be an image, and ${outcome}`, `If it is, ${BY_HAND}`);
    }
  }
}

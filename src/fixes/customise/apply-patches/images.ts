// A kustomization's `images`. It reaches as far as kustomize does and no further; --image reaches more.
import { memoize } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import { CONTAINER_LISTS } from '../../../kubernetes/pod-specs.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { fitsTarget } from '../../shared/targets.ts';
import type { Editor } from './editor.ts';
import { fieldPathsOf } from './field-paths.ts';
import type { ImageTransformer, ImagesStep } from './options.ts';

const IMAGE_VOLUMES = [['spec'], ['spec', 'template', 'spec']].map((pod) => [...pod, 'volumes', 'image', 'reference']);

export function setImages({ rules, ifUnmatched }: ImagesStep, editor: Editor, context: FixContext): void {
  const unused = new Set(ifUnmatched === 'warning' ? rules : []);
  const outcomeOf = memoize((image: string) => {
    let last: ImageTransformer | undefined;
    for (const rule of rules) {
      if (!fitsTarget(rule.pattern, image)) continue;
      image = rewritten(image, rule);
      unused.delete((last = rule));
    }
    return last && { image, message: `image set by ${last.origin.locate()}` };
  });
  for (const resource of editor.index.staying.filter((each) => !isCrd(each))) {
    for (const path of imagesIn(resource)) {
      const image = resource.text(path);
      const outcome = image === undefined ? undefined : outcomeOf(image);
      if (outcome) editor.set(resource, path, outcome.image, outcome.message);
    }
  }
  for (const { origin, name } of unused) {
    const remedy =
      'Spell the name as the chart does; "helm-fixup images" lists them. --image also looks outside containers.';
    context.warn(`${origin.locate()}: no container has the image ${name}`, remedy);
  }
}

function imagesIn(resource: Resource): Path[] {
  const paths: Path[] = [];
  resource.walk(CONTAINER_LISTS, (path) => {
    if (CONTAINER_LISTS.includes(path.at(-1) as string) && resource.typeAt(path) === 'list')
      for (const container of resource.items(path)) paths.push([...container, 'image']);
    return true;
  });
  const hasVolumes = resource.document.mayMention(undefined, ['reference']);
  return [...paths, ...(hasVolumes ? IMAGE_VOLUMES.flatMap((keys) => fieldPathsOf(resource, keys)) : [])];
}

/** A new tag or digest takes the place of both old ones. */
function rewritten(image: string, { newName, newTag, digest, tagSuffix }: ImageTransformer): string {
  const [, name, oldTag, oldDigest] = /^((?:[^/]+\/)?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(image) ?? [];
  const suffixed = tagSuffix && `${oldTag ?? ''}${tagSuffix}`;
  const [tag, pin] = (newTag ?? digest) ? [newTag, digest] : suffixed ? [suffixed] : [oldTag, oldDigest];
  return `${newName ?? name}${tag ? `:${tag}` : ''}${pin ? `@${pin}` : ''}`;
}

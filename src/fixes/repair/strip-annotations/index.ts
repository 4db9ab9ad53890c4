import { EACH, endsWith, type Path } from '../../../findings/path.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { quoteMetadata, quoteNamespaces, quoteSelectors } from './quote.ts';
import { stripFrom } from './strip.ts';

const HEAD = new Set(['apiVersion', 'kind', 'metadata']);
const TEMPLATE = /templates?$/i;
/** Below these a policy or a patch describes other objects, in a syntax of its own. */
const LOOK_ALIKE = /^(?:rules|patch|patches|pattern|data|stringData)$/;

export const stripAnnotations: Fix = {
  name: 'strip-annotations',
  run(resources, { options }) {
    const strippedAnnotations = new Map<KubeObject, string[]>();
    for (const resource of resources) {
      for (const metadata of [['metadata'], ...templateMetadata(resource)]) {
        const stripped = stripFrom(resource, [...metadata, 'annotations'], options);
        if (metadata.length === 1 && stripped.length > 0) strippedAnnotations.set(resource.object, stripped);
        quoteMetadata(resource, metadata);
      }
      quoteSelectors(resource);
      quoteNamespaces(resource);
    }
    return { strippedAnnotations };
  },
};

/** The metadata of pod, job and volume claim templates, at any depth. */
function templateMetadata(resource: Resource): Path[] {
  const found: Path[] = [];
  if (isCrd(resource) || resource.keys([]).every((key) => HEAD.has(key) || LOOK_ALIKE.test(key))) return found;
  resource.walk(['metadata:', 'metadata"', "metadata'", 'metadata ', 'metadata\t'], (path) => {
    if (path.at(-1) !== 'metadata') return !endsWith(path, [LOOK_ALIKE]);
    if (endsWith(path, [TEMPLATE, 'metadata']) || endsWith(path, [TEMPLATE, EACH, 'metadata'])) found.push(path);
    return false;
  });
  return found;
}

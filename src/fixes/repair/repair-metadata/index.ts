import { difference } from 'lodash-es';
import { EACH, endsWith, type Path } from '../../../findings/path.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import type { Resource } from '../../../manifest/resource.ts';
import type { AnnotationGlobs, Fix } from '../../fix.ts';
import { faultOf, holdsDebris, isAskedFor, isKept } from './faults.ts';

const TEMPLATE = /templates?$/i;
/** Below these a policy or a patch describes other objects, in a syntax of its own. */
const LOOK_ALIKE = /^(?:rules|patch|patches|pattern|data|stringData)$/;

export const repairMetadata: Fix = {
  name: 'repair-metadata',
  reportedAs: 'strip-annotations',
  run(resources, { options }) {
    const strippedAnnotations = new Map<KubeObject, string[]>();
    for (const resource of resources) {
      for (const metadata of [['metadata'], ...templateMetadata(resource)]) {
        const stripped = repairAnnotations(resource, [...metadata, 'annotations'], options);
        if (metadata.length === 1 && stripped.length > 0) strippedAnnotations.set(resource.object, stripped);
        quoteValues(resource, [...metadata, 'labels']);
      }
      // A selector that repeats such a label fails the install as well.
      if (resource.groupKind === 'Service') quoteValues(resource, ['spec', 'selector']);
      else if (isBuiltIn(resource.id)) quoteValues(resource, ['spec', 'selector', 'matchLabels']);
    }
    return { strippedAnnotations };
  },
};

/** The metadata of pod, job and volume claim templates, at any depth. */
function templateMetadata(resource: Resource): Path[] {
  const found: Path[] = [];
  if (isCrd(resource)) return found;
  resource.walk(['metadata:', 'metadata"', "metadata'", 'metadata ', 'metadata\t'], (path) => {
    if (path.at(-1) !== 'metadata') return !endsWith(path, [LOOK_ALIKE]);
    if (endsWith(path, [TEMPLATE, 'metadata']) || endsWith(path, [TEMPLATE, EACH, 'metadata'])) found.push(path);
    return false;
  });
  return found;
}

/** Gives the keys that it took off. */
function repairAnnotations(resource: Resource, map: Path, globs: AnnotationGlobs): string[] {
  const own = map.length === 2;
  if (resource.typeAt(map) !== 'map') return [];
  const keys = resource.keys(map);
  // The API server checks the keys of a template only in its own kinds.
  const place = own ? 'own' : isBuiltIn(resource.id) ? 'template' : 'custom template';
  for (const key of keys) {
    if (isKept(key, globs)) continue;
    const path = [...map, key];
    const value = resource.string(path) ?? '';
    const fault = faultOf(key, value, place);
    if (isAskedFor(key, globs)) {
      resource.delete(path, 'removed by --strip-annotation');
    } else if (fault) {
      resource.delete(path, 'removed a broken annotation');
      resource.warn(
        path,
        `the annotation was removed: ${fault}`,
        "Tell the chart's authors; --keep-annotation keeps it.",
      );
    } else if (holdsDebris(value)) {
      const remedy = 'Set the value that the template lacks, or remove the annotation with --strip-annotation.';
      resource.warn(path, 'the annotation holds the remains of a template that was missing a value', remedy);
    }
  }
  quoteValues(resource, map);
  return difference(keys, resource.keys(map));
}

function quoteValues(resource: Resource, map: Path): void {
  if (resource.typeAt(map) !== 'map') return;
  for (const key of resource.keys(map)) {
    const path = [...map, key];
    const spelt = resource.string(path) === undefined ? resource.text(path) : undefined;
    if (spelt !== undefined) resource.set(path, spelt, 'quoted a number or boolean, since the value must be a string');
  }
}

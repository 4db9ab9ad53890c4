import { difference } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import type { Resource } from '../../../manifest/resource.ts';
import type { AnnotationGlobs } from '../../fix.ts';
import { faultOf, holdsDebris, isAskedFor, isKept } from './faults.ts';

/** Gives the keys that it took off. */
export function stripAnnotations(resource: Resource, map: Path, globs: AnnotationGlobs): string[] {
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
        "Tell the chart's authors. --strip-annotation removes it with no warning, and --keep-annotation keeps it.",
      );
    } else if (holdsDebris(value)) {
      const remedy = 'Set the value that the template lacks, or remove the annotation with --strip-annotation.';
      resource.warn(path, 'the annotation holds the remains of a template that was missing a value', remedy);
    }
  }
  return difference(keys, resource.keys(map));
}

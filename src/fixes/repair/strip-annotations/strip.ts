import { difference } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { isBuiltIn } from '../../../kubernetes/scopes.ts';
import { isPatchedField } from '../../../manifest/patched.ts';
import type { FixOptions } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { annotationFaultOf, holdsDebris, isAskedFor, isKeptAnnotation } from './faults.ts';

/** Gives the keys that it took off. */
export function stripFrom(resource: Resource, map: Path, options: FixOptions): string[] {
  const own = map.length === 2;
  if (resource.typeAt(map) !== 'map') return [];
  const keys = resource.keys(map);
  // The API server checks the keys of a template only in its own kinds.
  const place = own ? 'own' : isBuiltIn(resource.id) ? 'template' : 'custom template';
  for (const key of keys) {
    const path = [...map, key];
    const value = resource.string(path) ?? '';
    // --annotation replaces an object's own value anyway. In a template, its value is from an earlier run.
    const isUsers = own ? options.annotations.has(key) : options.annotations.get(key) === value;
    if (isUsers || isKeptAnnotation(key, options) || isPatchedField(resource.object.given, path)) continue;
    const fault = annotationFaultOf(key, value, place);
    if (isAskedFor(key, options)) {
      resource.delete(path, 'removed by --strip-annotation');
    } else if (fault) {
      resource.delete(path, 'removed a broken annotation');
      resource.repaired(
        path,
        `the annotation was removed: ${fault}`,
        "Tell the chart's authors. --strip-annotation removes it with no warning, and --keep-annotation keeps it.",
        'removed a broken annotation',
      );
    } else if (holdsDebris(value)) {
      const remedy = 'Set the value that the template lacks, or remove the annotation with --strip-annotation.';
      resource.warn(path, 'the annotation holds the remains of a template that was missing a value', remedy);
    }
  }
  return difference(keys, resource.keys(map));
}

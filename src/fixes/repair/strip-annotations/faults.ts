// Which annotations go. Vault's {{ }}, nginx's ${host}, Datadog's %%host%% and Tekton's $(params.x) fit no rule here.
import { matchesGlob } from '../../../findings/globs.ts';
import { CA_INJECTION, isHelmAnnotation } from '../../../kubernetes/annotations.ts';
import { isAnnotationKey } from '../../../kubernetes/names.ts';
import type { AnnotationGlobs } from '../../fix.ts';

const UNEXPANDED = /\$[({A-Za-z_]|\{\{|CERTIFICATE_NAMESPACE\/CERTIFICATE_NAME/;
const VARIABLE = /\$\([A-Z_][A-Z0-9_]*\)/g;
/** What Go's templates and fmt print for a value that is missing. */
const MISSING_VALUE = ['<no value>', '%!s(<nil>)'];
const FORMAT_ERROR = /%![a-z]?\((?:<nil>|MISSING|EXTRA|[a-z0-9]{3,7}=)/;

export type AnnotationPlace = 'own' | 'template' | 'custom template';

/** Why an annotation is broken, if it is. */
export function annotationFaultOf(key: string, value: string, place: AnnotationPlace): string | undefined {
  if (place !== 'custom template' && !isAnnotationKey(key)) return 'the API server would refuse its key';
  if (CA_INJECTION.test(key) && UNEXPANDED.test(value))
    return 'it names its certificate by a variable that nothing expands';
  // In a pod template, an injector may yet expand a variable.
  if (place !== 'own') return undefined;
  if (MISSING_VALUE.includes(value.trim())) return 'its template was missing a value';
  const rest = value.replace(VARIABLE, '');
  return rest !== value && !/[\p{L}\p{N}]/u.test(rest) ? 'it is only variables that nothing expands' : undefined;
}

export function holdsDebris(value: string): boolean {
  return value.includes('<no value>') || FORMAT_ERROR.test(value);
}

export function isKeptAnnotation(key: string, globs: AnnotationGlobs): boolean {
  return matches(key, globs.keepAnnotations);
}

/** Helm's own annotations go only when named in full. */
export function isAskedFor(key: string, globs: AnnotationGlobs): boolean {
  return isHelmAnnotation(key) ? globs.stripAnnotations.includes(key) : matches(key, globs.stripAnnotations);
}

function matches(key: string, globs: readonly string[]): boolean {
  return globs.some((glob) => matchesGlob(key, glob));
}

/** Whether the fix would take this off an object. */
export function isUnwanted(key: string, value: string, globs: AnnotationGlobs): boolean {
  return (
    !isKeptAnnotation(key, globs) && (isAskedFor(key, globs) || annotationFaultOf(key, value, 'own') !== undefined)
  );
}

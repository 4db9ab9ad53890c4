import { keepDefault, renameField, type Conversion } from './conversion.ts';

const ANNOTATIONS = ['metadata', 'annotations'];
const LIMITED = ['spec', 'limited'];
const SHARES = [...LIMITED, 'nominalConcurrencyShares'];
const PRESERVE_ZERO = 'flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares';

/** A FlowSchema has none of these fields, and passes through. */
export const convertPriorityLevel: Conversion = (resource) => {
  renameField(resource, [...LIMITED, 'assuredConcurrencyShares'], 'nominalConcurrencyShares');
  const annotations = resource.typeAt(ANNOTATIONS) === 'map' ? resource.keys(ANNOTATIONS) : [];
  // Only v1beta3 knew the annotation, and it went by the key alone.
  const keepsZero = annotations.includes(PRESERVE_ZERO) && resource.id.apiVersion.endsWith('/v1beta3');
  if (keepsZero && resource.has(LIMITED)) keepDefault(resource, SHARES, 0);
  else if (resource.get(SHARES) === 0)
    resource.delete(SHARES, 'zero shares meant the default, and in v1 they mean zero');
  resource.delete([...ANNOTATIONS, PRESERVE_ZERO], 'v1 keeps a zero by itself, and refuses this annotation');
  return undefined;
};

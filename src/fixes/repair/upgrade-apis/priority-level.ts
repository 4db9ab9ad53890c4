import { renameField, type Conversion } from './conversion.ts';

const SHARES = ['spec', 'limited', 'nominalConcurrencyShares'];
const PRESERVE_ZERO = 'flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares';

/** A FlowSchema has none of these fields, and passes through. */
export const convertPriorityLevel: Conversion = (resource) => {
  renameField(resource, ['spec', 'limited', 'assuredConcurrencyShares'], 'nominalConcurrencyShares');
  if (resource.get(SHARES) === 0 && resource.annotation(PRESERVE_ZERO) === undefined) {
    resource.delete(SHARES, 'zero shares meant the default, and in v1 they mean zero');
  }
  return undefined;
};

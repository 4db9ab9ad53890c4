import { CONVERSION_CLIENT, DUMMY_CA_BUNDLE, isCrd, V1BETA1_CONVERSION_CLIENT } from '../../kubernetes/crd.ts';
import { isPatchedField } from '../../manifest/patched.ts';
import type { Fix } from '../fix.ts';

export const dropDummyCa: Fix = {
  name: 'drop-dummy-ca',
  run(resources) {
    for (const crd of resources.filter(isCrd)) {
      for (const client of [CONVERSION_CLIENT, V1BETA1_CONVERSION_CLIENT]) {
        const path = [...client, 'caBundle'];
        if (crd.string(path)?.trim() !== DUMMY_CA_BUNDLE || isPatchedField(crd.object.given, path)) continue;
        crd.delete(path, 'removed a dummy caBundle, which Kubernetes refuses since 1.31');
      }
    }
  },
};

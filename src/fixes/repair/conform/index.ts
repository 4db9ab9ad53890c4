import { partition } from 'lodash-es';
import { isCrd } from '../../../kubernetes/crd.ts';
import type { Fix } from '../../fix.ts';
import { completeCaInjection } from './ca-injection.ts';
import { repairLabelValues } from './label-values.ts';
import { removeOwnedFields } from './owned-fields.ts';
import { schemaFinder } from './schema-sources.ts';
import { walkAlongSchema } from './walk.ts';

export const conformFields: Fix = {
  name: 'conform',
  isAsked: ({ conform }) => conform,
  run(resources, context) {
    const [crds, others] = partition(resources, isCrd);
    const schemaOf = schemaFinder(crds, context.openApi);
    // CRDs first, since their objects must fit the schema that the server will store.
    for (const resource of [...crds, ...others]) {
      const source = schemaOf(resource.id);
      if (!source) continue;
      walkAlongSchema({ resource, source, resources, context });
      removeOwnedFields(resource);
    }
    // Every object has metadata, whatever else is known of it.
    repairLabelValues(resources);
    completeCaInjection(resources, context);
  },
};

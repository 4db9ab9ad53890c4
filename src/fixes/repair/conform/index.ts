import { partition } from 'lodash-es';
import { isCrd } from '../../../kubernetes/crd.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { schemaFinder } from '../../shared/schema-sources.ts';
import { completeCaInjection } from './ca-injection.ts';
import { repairLabelValues } from './label-values.ts';
import { removeOwnedFields } from './owned-fields.ts';
import { walkAlongSchema } from './walk.ts';

export const conformFields: Fix = {
  name: 'conform',
  isAsked: ({ conform }, { forArgoCd }) => conform || forArgoCd,
  run(resources, context) {
    // Unasked, it sees only to what upgrade-apis has converted. No sync can have made that as it was written.
    const due = context.options.conform ? resources : resources.filter(wasConverted);
    if (due.length === 0) return;
    const [crds, others] = partition(due, isCrd);
    const schemaOf = schemaFinder(resources.filter(isCrd), context.openApi);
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

function wasConverted({ id, original }: Resource): boolean {
  return id.apiVersion !== original.apiVersion;
}

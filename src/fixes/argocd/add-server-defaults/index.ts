// Writes what the server would store anyway, where Argo CD cannot work that out and would see a difference.
import { isCrd } from '../../../kubernetes/crd.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { skipsPlainSchema } from '../../shared/plain-schema.ts';
import { schemaFinder } from '../../shared/schema-sources.ts';
import { typedMapsIn } from '../../shared/schema-walk.ts';
import { isOrdinary } from '../../shared/sync-order.ts';
import { addCustomDefaults, addGoFields } from './defaults.ts';
import { dropCustomNulls, settleNullEntries } from './null-entries.ts';

export const addServerDefaults: Fix = {
  name: 'add-server-defaults',
  isAsked: (_, { forArgoCd }) => forArgoCd,
  run: (resources, { openApi }) =>
    addDefaultsTo(resources.filter(isOrdinary), schemaFinder(resources.filter(isCrd), openApi)),
};

export function addDefaultsTo(resources: readonly Resource[], schemaOf: ReturnType<typeof schemaFinder>): void {
  for (const resource of resources) {
    const source = schemaOf(resource.id);
    if (!source) continue;
    const skips = isCrd(resource) ? skipsPlainSchema(resource) : undefined;
    for (const map of typedMapsIn(resource, source.schema, skips)) {
      if (source.isCustom) {
        dropCustomNulls(resource, map);
        addCustomDefaults(resource, map);
      } else {
        addGoFields(resource, map);
        settleNullEntries(resource, map);
      }
    }
  }
}

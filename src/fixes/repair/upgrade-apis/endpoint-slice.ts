import { EACH } from '../../../findings/path.ts';
import { dropField, relocate, type Conversion } from './conversion.ts';

/** The topology keys that v1 has a field for. It takes no others. */
const FIELDS = new Map([
  ['kubernetes.io/hostname', 'nodeName'],
  ['topology.kubernetes.io/zone', 'zone'],
]);

export const convertEndpointSlice: Conversion = (resource) => {
  const topologies = resource.find(['endpoints', EACH, 'topology']);
  if (topologies.some((topology) => resource.keys(topology).some((key) => !FIELDS.has(key)))) {
    return 'v1 has no place for a topology key other than the host name and the zone';
  }
  for (const topology of topologies) {
    for (const [key, field] of FIELDS) {
      const to = [...topology.slice(0, -1), field];
      if (!resource.has(to)) relocate(resource, [...topology, key], to);
    }
    dropField(resource, topology);
  }
  return undefined;
};

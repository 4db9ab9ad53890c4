import { EACH, type Path } from '../../../findings/path.ts';
import { removedApi, type RemovedApi } from '../../../kubernetes/removed-apis.ts';
import type { Resource } from '../../resource.ts';
import { relocate, renameField, type Conversion } from './conversion.ts';

const SOURCES = ['resource', 'containerResource', 'pods', 'object', 'external'];

/** A v2beta1 field, its key in a v2 `target`, and the type of that target. Of two that are set, the later decides. */
const TARGETS = [
  ['targetValue', 'value', 'Value'],
  ['averageValue', 'averageValue', 'AverageValue'],
  ['targetAverageValue', 'averageValue', 'AverageValue'],
  ['targetAverageUtilization', 'averageUtilization', 'Utilization'],
] as const;

export const convertAutoscaler: Conversion = (resource) => {
  for (const name of SOURCES) {
    for (const source of resource.find(['spec', 'metrics', EACH, name])) convertSource(resource, source);
  }
  return undefined;
};

function convertSource(resource: Resource, source: Path): void {
  const at = (...steps: string[]): Path => [...source, ...steps];
  if (source.at(-1) === 'object') renameField(resource, at('target'), 'describedObject');
  relocate(resource, at('metricName'), at('metric', 'name'));
  relocate(resource, at('selector'), at('metric', 'selector'));
  relocate(resource, at('metricSelector'), at('metric', 'selector'));
  const type = TARGETS.findLast(([old]) => resource.has(at(old)))?.[2];
  if (type) resource.set(at('target', 'type'), type, 'named the type of the target');
  for (const [old, key] of TARGETS) relocate(resource, at(old), at('target', key));
}

/** An autoscaler of any version must name its workload by an API that is served. */
export function retarget(resources: readonly Resource[], isDue: (api: RemovedApi, kind: string) => boolean): void {
  const reference = ['spec', 'scaleTargetRef'];
  for (const resource of resources.filter(({ groupKind }) => groupKind === 'HorizontalPodAutoscaler.autoscaling')) {
    const kind = resource.string([...reference, 'kind']) ?? '';
    const api = removedApi(resource.string([...reference, 'apiVersion']), kind);
    if (!api?.successor || !isDue(api, kind)) continue;
    resource.set([...reference, 'apiVersion'], api.successor, `pointed it at ${api.successor}`);
  }
}

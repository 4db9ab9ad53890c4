// A StatefulSet's pod keeps the DNS name of the Service that it started with, and no controller rolls it for that alone.
import { get, isEqual, set } from 'lodash-es';
import { isNamedBy } from '../../findings/globs.ts';
import { someOf } from '../../findings/words.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Observed } from '../facts.ts';
import { rollsPod } from '../partition.ts';
import type { Cure, Verdict } from '../steps.ts';

const RESTARTED_AT = ['spec', 'template', 'metadata', 'annotations', 'kubectl.kubernetes.io/restartedAt'];

interface NamedPod {
  readonly position: number;
  readonly service: string;
}

/** An earlier command may have handed the pods over and ended there, so this goes by the pods and not by a hand-over. */
export const podNames: Cure = ({ objects, leaving, consent }) =>
  objects.flatMap((observed): Verdict[] => {
    const { id, stored, wanted, live, dependents } = observed;
    if (!live || !dependents) return [];
    const isHandedOver = serviceOf(live) !== serviceOf(wanted);
    if (isHandedOver ? isNamedBy(consent.recreate, id) : !renamesService(observed)) return [];
    const stale = podsOf(observed).filter(({ service }) => service !== serviceOf(wanted));
    const staying = stale.filter(({ position }) => !rollsPod(wanted, position));
    const names = someOf([...new Set(staying.map(({ service }) => service))]);
    const losesService = ({ service }: NamedPod): boolean =>
      leaving.some((each) => each.id.kind === 'Service' && each.id.name === service);
    if (isHandedOver && staying.some(losesService)) {
      const problem = `its update strategy does not roll all pods, which would keep DNS names in the Service ${names} when that is gone`;
      return [{ do: 'refuse', id, problem, flags: ['--recreate', `${id.kind}/${id.name}`] }];
    }
    if (staying.length > 0) {
      const message = `its update strategy does not roll all pods, so they keep DNS names in the Service ${names}`;
      return [{ do: 'warn', id, message, remedy: 'Delete them one by one.' }];
    }
    if (stale.length === 0 || !isEqual(get(stored, 'spec.template'), get(wanted, 'spec.template'))) return [];
    const body = set({}, RESTARTED_AT, `for ${serviceOf(wanted)} after ${live.metadata.uid}`);
    const why = 'its pods roll, to take the DNS names of the new Service';
    return [{ do: 'patch', id, type: 'merge', body, isAfterHelm: true, why }];
  });

export function renamesService({ stored, wanted }: Pick<Observed, 'stored' | 'wanted'>): boolean {
  return wanted.kind === 'StatefulSet' && stored !== undefined && serviceOf(stored) !== serviceOf(wanted);
}

/** Where the pods cannot be listed, the first is taken to be as the live set would make it. */
function podsOf({ id, live, dependents }: Observed): NamedPod[] {
  const first = Number(get(live, 'spec.ordinals.start') ?? 0);
  return (
    dependents?.pods
      ?.filter(({ metadata }) => metadata.generateName === `${id.name}-`)
      .map((pod) => ({
        position: Number(pod.metadata.name.split('-').at(-1)) - first,
        service: (get(pod, 'spec.subdomain') ?? '') as string,
      })) ?? [{ position: 0, service: serviceOf(live) }]
  );
}

function serviceOf(workload: Fields | undefined): string {
  return (get(workload, 'spec.serviceName') ?? '') as string;
}

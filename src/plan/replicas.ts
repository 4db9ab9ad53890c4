// A chart that sets `replicas` beside an autoscaler would take the workload back to that count on every upgrade.
import { get, has } from 'lodash-es';
import type { Recorder } from '../findings/recorder.ts';
import { Resource } from '../fixes/resource.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import type { Placed } from '../manifest/placed.ts';
import type { Fields } from '../yaml/value.ts';
import type { Step } from './steps.ts';

export const AUTOSCALER = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' };
const REPLICAS = ['spec', 'replicas'];

/** A count of 0 is how a user stops a workload, autoscaler or not. */
export function differsInReplicas({ object, live }: Placed): boolean {
  const present = get(live, REPLICAS) as unknown;
  return (
    typeof present === 'number' &&
    object.typeAt(['spec']) === 'map' &&
    ![undefined, null, 0, present].includes(object.get(REPLICAS) as number)
  );
}

/** `autoscalers` are the live ones that stay. `before` is the count that the stored manifest has. */
export function keepReplicas(
  placed: Placed,
  before: unknown,
  autoscalers: readonly LiveObject[],
  recorder: Recorder,
): Step[] {
  const { id, object, live } = placed;
  const present = get(live, REPLICAS) as number;
  const scaler = autoscalers.find(({ metadata, spec }) => {
    const target = get(spec, 'scaleTargetRef', {}) as Fields;
    return metadata.namespace === id.namespace && target.kind === id.kind && target.name === id.name;
  });
  const wasScaled =
    present !== before ||
    live?.metadata.managedFields?.some(
      (each) => each.subresource === 'scale' && has(each.fieldsV1, ['f:spec', 'f:replicas']),
    );
  // Only a scaler that runs another, as KEDA does, goes down to 0. Otherwise a person has, and the autoscaler rests.
  if (!scaler || !wasScaled || (present === 0 && !scaler.metadata.ownerReferences)) return [];
  const why = `keeps the ${present} replicas that its autoscaler chose`;
  new Resource(object, recorder).set(REPLICAS, present, why);
  return [{ do: 'tell', id, why }];
}

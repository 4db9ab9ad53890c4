// A volume cannot shrink, so a rollback leaves a claim as large as it has become.
import { get } from 'lodash-es';
import type { Recorder } from '../findings/recorder.ts';
import { Resource } from '../fixes/resource.ts';
import { VOLUME_CLAIM } from '../kubernetes/kinds.ts';
import { parseQuantity } from '../kubernetes/quantity.ts';
import type { Placed } from '../manifest/placed.ts';
import type { Step } from './steps.ts';

const SIZE = ['spec', 'resources', 'requests', 'storage'];

export function keepClaimSize({ id, object, live }: Placed, recorder: Recorder): Step[] {
  if (object.groupKind !== VOLUME_CLAIM) return [];
  const present = get(live, SIZE) as string | undefined;
  if (!present || (parseQuantity(present) ?? 0) <= (parseQuantity(object.get(SIZE)) ?? 0)) return [];
  const why = `keeps its ${present}, since a volume cannot shrink`;
  new Resource(object, recorder).set(SIZE, present, why);
  return [{ do: 'tell', id, why }];
}

// A volume cannot shrink, so a rollback leaves a claim, and a claim template, as large as it has become.
import { get } from 'lodash-es';
import { EACH, type Path } from '../findings/path.ts';
import type { Recorder } from '../findings/recorder.ts';
import { Resource } from '../fixes/resource.ts';
import { STATEFUL_SET, VOLUME_CLAIM } from '../kubernetes/kinds.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { parseQuantity } from '../kubernetes/quantity.ts';
import type { Placed } from '../manifest/placed.ts';
import type { Step } from './steps.ts';

const SIZE = ['spec', 'resources', 'requests', 'storage'];
const TEMPLATES = ['spec', 'volumeClaimTemplates'];

export function keepClaimSize(placed: Placed, recorder: Recorder): Step[] {
  const { id, object } = placed;
  return claimsIn(placed).flatMap(([path, live]): Step[] => {
    const present = get(live, SIZE) as string | undefined;
    if (!present || (parseQuantity(present) ?? 0) <= (parseQuantity(object.get([...path, ...SIZE])) ?? 0)) return [];
    const why = `keeps its ${present}, since a volume cannot shrink`;
    new Resource(object, recorder).set([...path, ...SIZE], present, why);
    return [{ do: 'tell', id, why }];
  });
}

/** Where the manifest describes a claim, each with its live twin. */
function claimsIn({ object, live }: Placed): [Path, LiveObject | undefined][] {
  if (object.groupKind === VOLUME_CLAIM) return [[[], live]];
  if (object.groupKind !== STATEFUL_SET) return [];
  const templates = get(live, TEMPLATES, []) as LiveObject[];
  return object
    .find([...TEMPLATES, EACH])
    .map((path) => [
      path,
      templates.find(({ metadata }) => metadata.name === object.text([...path, 'metadata', 'name'])),
    ]);
}

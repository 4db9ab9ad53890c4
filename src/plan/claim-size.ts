// A volume cannot shrink, so a rollback leaves a claim as large as it has become. So it does a claim template, where the
// pods cannot be handed to a controller with the old one.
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
  return grownSizes(placed).map(([path, present]) => {
    const why = `keeps its ${present}, since a volume cannot shrink`;
    new Resource(placed.object, recorder).set(path, present, why);
    return { do: 'tell', id: placed.id, why };
  });
}

export function hasGrownTemplate(placed: Placed): boolean {
  return placed.object.groupKind === STATEFUL_SET && grownSizes(placed).length > 0;
}

/** Each size of the manifest that is below the live one, with that. */
function grownSizes(placed: Placed): [Path, string][] {
  return claimsIn(placed).flatMap(([claim, live]): [Path, string][] => {
    const [path, present] = [[...claim, ...SIZE], get(live, SIZE) as string | undefined];
    const hasGrown = (parseQuantity(present) ?? 0) > (parseQuantity(placed.object.get(path)) ?? 0);
    return present && hasGrown ? [[path, present]] : [];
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

// A volume cannot shrink, so a rollback leaves a claim as large as it has become. So it does a claim template, unless the
// upgrade that enlarged it has failed: the chart that is installed must go on applying.
import { get } from 'lodash-es';
import { EACH, type Path } from '../findings/path.ts';
import type { Recorder } from '../findings/recorder.ts';
import { Resource } from '../fixes/resource.ts';
import { STATEFUL_SET, VOLUME_CLAIM } from '../kubernetes/kinds.ts';
import type { LiveObject } from '../kubernetes/live-object.ts';
import { parseQuantity } from '../kubernetes/quantity.ts';
import type { Placed } from '../manifest/placed.ts';
import { isPartitioned } from './cures/hand-over.ts';
import type { Step } from './steps.ts';

const SIZE = ['spec', 'resources', 'requests', 'storage'];
const TEMPLATES = ['spec', 'volumeClaimTemplates'];

export function keepClaimSize(placed: Placed, undoesFailure: boolean, recorder: Recorder): Step[] {
  const { id, object } = placed;
  // With a partition, the hand-over back could be refused, and the rollback with it.
  if (object.groupKind === STATEFUL_SET && undoesFailure && !isPartitioned(placed.live ?? {})) return [];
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

// Finds the pod specs in an object: by the table in Kubernetes' own kinds, and by their shape in a custom resource.
import { endsWith, type Path } from '../../findings/path.ts';
import { CONTAINER_LISTS, DESCRIBING_KEY, isPolicy, POD_SPECS } from '../../kubernetes/pod-specs.ts';
import { isBuiltIn } from '../../kubernetes/scopes.ts';
import type { Reader } from '../../manifest/reader.ts';

const POD_TEMPLATE = /podTemplate(?:Spec)?$/i;
const POD_SPEC = /^spec$|pod(?:Spec|Template|TemplateSpec)?$/i;
/** A nested chart's values and an object's status make no pods as they stand. */
const NO_PODS_BELOW = /^(?:values|valuesObject|status|metadata)$/;

export interface PodSpecs {
  readonly certain: readonly Path[];
  /** Maps that hold `containers` where no pod spec usually stands, so they may not take a pod's other fields. */
  readonly possible: readonly Path[];
}

export function findPodSpecs(object: Reader): PodSpecs {
  const [certain, possible]: [Path[], Path[]] = [[], []];
  const known = POD_SPECS.get(object.groupKind);
  if (known && object.typeAt(known) === 'map') certain.push(known);
  if (known || isBuiltIn(object.id) || isPolicy(object.id.apiVersion)) return { certain, possible };
  object.walk(['containers', 'odTemplate', 'spec'], (path) => {
    if (endsWith(path, [DESCRIBING_KEY]) || endsWith(path, [NO_PODS_BELOW])) return false;
    if (object.typeAt(path) !== 'map') return true;
    const hasContainers = holdsContainers(object, path);
    // Operators take a pod template with no containers, and add their own.
    if (endsWith(path, [POD_TEMPLATE, 'spec']) || (hasContainers && path.length > 1 && endsWith(path, [POD_SPEC]))) {
      certain.push(path);
      return false;
    }
    if (hasContainers) possible.push(path);
    return true;
  });
  return { certain, possible };
}

/** The paths of an object's pod specs. */
export function podSpecsIn(object: Reader): readonly Path[] {
  return findPodSpecs(object).certain;
}

/** Where the metadata of a pod spec's pods belongs. Undefined for a spec that is in no template. */
export function podMetadataOf(object: Reader, podSpec: Path): Path | undefined {
  const metadata = [...podSpec.slice(0, -1), 'metadata'];
  const isInTemplate = object.has(metadata) || endsWith(podSpec, [/template|pod$/i, 'spec']);
  return podSpec.at(-1) === 'spec' && isInTemplate ? metadata : undefined;
}

/** The paths of a pod spec's containers, init containers first. */
export function containersIn(object: Reader, podSpec: Path): Path[] {
  return CONTAINER_LISTS.map((list) => [...podSpec, list])
    .flatMap((list) => (object.typeAt(list) === 'list' ? object.items(list) : []))
    .filter((container) => object.typeAt(container) === 'map');
}

function holdsContainers(object: Reader, path: Path): boolean {
  const first = [...path, 'containers', 0];
  return object.has([...first, 'name']) || object.has([...first, 'image']);
}

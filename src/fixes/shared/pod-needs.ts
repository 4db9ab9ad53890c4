// The objects of the stream without which a pod cannot start or do its work.
import { groupBy } from 'lodash-es';
import type { Path } from '../../findings/path.ts';
import { VOLUME_CLAIM } from '../../kubernetes/kinds.ts';
import { nameReferencesIn } from '../../kubernetes/name-references.ts';
import { POD_SPECS } from '../../kubernetes/pod-specs.ts';
import type { FixContext } from '../fix.ts';
import type { Resource } from '../resource.ts';

const BINDING = /^(?:Cluster)?RoleBinding\.rbac\.authorization\.k8s\.io$/;

/** Gives a function that tells what one object needs, directly or through another. Only one with a pod needs any. */
export function needsFinder(
  resources: readonly Resource[],
  { scopes, namespace }: Pick<FixContext, 'scopes' | 'namespace'>,
): (object: Resource) => Resource[] {
  const namespaceOf = ({ id }: Resource): string | undefined => scopes.effectiveNamespace(id, namespace.name);
  const byName = new Map(Object.entries(groupBy(resources, ({ groupKind, id }) => `${groupKind}/${id.name}`)));
  const named = (from: Resource, groupKind: string, name: string | undefined): Resource[] =>
    (byName.get(`${groupKind}/${name}`) ?? []).filter((each) =>
      [undefined, namespaceOf(from)].includes(namespaceOf(each)),
    );
  const referredTo = (from: Resource): Resource[] =>
    nameReferencesIn(from.groupKind).flatMap(({ to, path }) =>
      placesOf(from, path)
        .filter((place) => from.get([...place.slice(0, -1), 'optional']) !== true)
        .flatMap((place) => to.flatMap((groupKind) => named(from, groupKind, from.string(place)))),
    );
  const bindings = resources.filter(({ groupKind }) => BINDING.test(groupKind));
  const binds = (binding: Resource, account: Resource): boolean =>
    placesOf(binding, ['subjects']).some(
      (subject) =>
        binding.string([...subject, 'kind']) === 'ServiceAccount' &&
        binding.string([...subject, 'name']) === account.id.name &&
        (binding.string([...subject, 'namespace']) || namespaceOf(binding)) === namespaceOf(account),
    );
  const directNeeds = (object: Resource): Resource[] => {
    const { groupKind } = object;
    const podSpec = POD_SPECS.get(groupKind);
    if (podSpec)
      return [...referredTo(object), ...named(object, 'ServiceAccount', object.string([...podSpec, 'serviceAccount']))];
    if (groupKind === 'ServiceAccount')
      return [...referredTo(object), ...bindings.filter((each) => binds(each, object))];
    if (BINDING.test(groupKind)) {
      const role = `${object.string(['roleRef', 'kind'])}.rbac.authorization.k8s.io`;
      return named(object, role, object.string(['roleRef', 'name']));
    }
    // A claim may bind a volume by its class or its labels, and not only by name.
    if (groupKind === VOLUME_CLAIM)
      return [...referredTo(object), ...resources.filter((each) => each.groupKind === 'PersistentVolume')];
    return [];
  };
  return (object) => {
    const needs = new Set(POD_SPECS.has(object.groupKind) ? directNeeds(object) : []);
    for (const need of needs) for (const further of directNeeds(need)) needs.add(further);
    return [...needs];
  };
}

/** A list on the way stands for each of its items. */
function placesOf(object: Resource, keys: readonly string[]): Path[] {
  const spread = (path: Path): Path[] => (object.typeAt(path) === 'list' ? object.items(path) : [path]);
  return keys.reduce<Path[]>(
    (paths, key) => paths.flatMap((path) => spread([...path, key])).filter((path) => object.has(path)),
    [[]],
  );
}

// The namespaces that a release needs. Helm would find one missing only halfway through its writes.
import { describe, someOf } from '../../findings/words.ts';
import type { Placed } from '../../manifest/placed.ts';
import type { Cure, Verdict } from '../steps.ts';

export const namespaces: Cure = ({ objects, hooks, folderObjects, absentNamespaces, release, consent, verb }) =>
  [...absentNamespaces].flatMap((name): Verdict[] => {
    const isIt = ({ object, id }: Placed): boolean => object.groupKind === 'Namespace' && id.name === name;
    if (folderObjects.some(isIt)) return [];
    if (name === release.namespace) {
      if (consent.createsNamespace) return [];
      const own = objects.find(isIt);
      // Helm stores the release before it creates any object.
      if (own)
        return [
          { do: 'create', id: own.id, body: own.wanted, why: 'created ahead of the release, which is stored in it' },
        ];
      return [
        {
          do: 'refuse',
          problem: `the namespace ${name} does not exist`,
          remedy: 'Add --create-namespace, or create it first.',
        },
      ];
    }
    if ([...objects, ...hooks].some(isIt)) return [];
    const within = someOf(objects.filter(({ id }) => id.namespace === name).map(({ id }) => describe(id)));
    const remedy =
      verb === 'rollback'
        ? 'Create it first.'
        : `Create it first, or move the objects to ${release.namespace} with: --move ${name}`;
    return [
      {
        do: 'refuse',
        problem: `the chart puts objects in a namespace that does not exist, ${name}: ${within}`,
        remedy,
      },
    ];
  });

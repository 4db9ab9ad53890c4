// What a change of manifests may lose, and so what the cluster must be asked. Most changes risk nothing.
import { uniq } from 'lodash-es';
import type { ObjectId } from '../findings/finding.ts';
import { HOOK } from '../kubernetes/annotations.ts';
import { isCrd } from '../kubernetes/crd.ts';
import { DATA_KINDS } from '../kubernetes/kinds.ts';
import { placed, placedKey, type Change } from './change.ts';
import { claimTemplatesOf, strandingsOf, type Stranding } from './claims.ts';
import { takesData, type Departure, type Held } from './departures.ts';
import { holdsKeys } from './holds-data.ts';
import type { Questions } from './sight.ts';

export interface Risks {
  /** They hold data themselves. */
  readonly holders: readonly Departure[];
  /** Secrets and ConfigMaps that the chart still renders. */
  readonly keyed: readonly Departure[];
  /** StatefulSets with claim templates. */
  readonly sets: readonly Departure[];
  readonly strandings: readonly Stranding[];
  /** Hooks that hold data and run now. Helm first deletes any object of the same name. */
  readonly hooks: readonly ObjectId[];
}

export function risksOf(
  held: readonly Held[],
  departures: readonly Departure[],
  change: Change,
  verb: 'upgrade' | 'rollback',
  runsHooks: boolean,
): Risks {
  const leaving = new Set(departures.map(({ id }) => placedKey(id, change)));
  // Helm never deletes a CRD to make room for a hook.
  const hooks = change.after.filter(
    (each) =>
      runsHooks &&
      DATA_KINDS.has(each.groupKind) &&
      !isCrd(each) &&
      each.annotation(HOOK)?.includes(`-${verb}`) &&
      !leaving.has(placedKey(each.id, change)),
  );
  return {
    holders: departures.filter(takesData),
    keyed: departures.filter(({ manifest, inInput, becomesHook }) => holdsKeys(manifest) && (inInput ?? becomesHook)),
    sets: departures.filter(({ manifest }) => claimTemplatesOf(manifest).length > 0),
    // To go back to a revision that had no claims there is to ask for an empty volume.
    strandings: strandingsOf(held, change).filter(({ heir }) => verb !== 'rollback' || heir.templates.length > 0),
    hooks: hooks.filter(({ id }) => id.name !== undefined).map(({ id }) => placed(id, change)),
  };
}

export function questionsOf({ holders, keyed, sets, strandings, hooks }: Risks): Questions {
  const withClaims = [...sets, ...strandings.flatMap(({ old, heir }) => [old, heir])];
  return {
    objects: [...[...holders, ...keyed, ...sets].map(({ id }) => id), ...hooks],
    claimsIn: uniq(withClaims.map(({ id }) => id.namespace)),
  };
}

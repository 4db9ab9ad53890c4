// A fixed field: make the object anew where it has no state, and refuse where it has. A workload comes here only by --recreate.
import { get, isEmpty, merge, omit, pick, pickBy } from 'lodash-es';
import { isNamedBy } from '../../findings/globs.ts';
import type { Refusal } from '../../findings/refusal.ts';
import { holdsData, holdsKeys } from '../../guard/holds-data.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { toJson } from '../../yaml/edit/write.ts';
import { isFields, type Fields } from '../../yaml/value.ts';
import { asStored, covers } from '../client-patch.ts';
import { ownsClaims, refuseDeletion, spared } from '../deletion.ts';
import type { Facts, Observed } from '../facts.ts';
import { inheritedMetadata, obstacleOf } from '../fixed-fields.ts';
import { earlyHooksOf } from '../left-to-helm.ts';
import { KEY_MAPS, dataIn, mayStopAtHook, riskOfRemaking } from '../remake-risks.ts';
import type { Cure, Step, Verdict } from '../steps.ts';

export const remake: Cure = (facts) =>
  facts.objects.flatMap((observed): Verdict[] => {
    const { id, object, dependents } = observed;
    const obstacle = obstacleOf(observed);
    if (!obstacle) return [];
    const { live, reason, way } = obstacle;
    const risk = obstacle.risk ?? (way !== 'hand-over' ? riskOfRemaking(observed, live, facts) : undefined);
    const isAsked = isNamedBy(facts.consent.recreate, id);
    if (way !== 'hand-over' && holdsData(object)) return [keepLiveValues(observed, live, reason)];
    if (risk && !isAsked) {
      const problem = `${reason}, and if it is made anew ${risk}`;
      return [{ do: 'refuse', id, problem, flags: ['--recreate', `${id.kind}/${id.name}`] }];
    }
    if (way === 'hand-over' && !isAsked) return [];
    const refusal = refuseDeletion({ live, dependents, hasSuccessor: way === 'remake' }, reason, facts);
    if (refusal) return [refusal];
    const step = { do: 'replace', id, uid: live.metadata.uid ?? '', why: `made anew, since ${reason}` } as const;
    if (way === 'remake')
      return [
        ...roleOf(observed, facts),
        { ...step, successor: successorOf(observed, live, facts), ...spared(live, dependents) },
      ];
    if (way === 'delete') return [step];
    const gap = earlyHooksOf(facts).length > 0 ? 'stop until the hooks have run' : 'restart';
    return [{ ...step, why: `${step.why}; its pods ${gap}`, ...(ownsClaims(live) && { retainsClaims: true }) }];
  });

/** No flag makes a claim, a volume or a CRD anew. */
function keepLiveValues({ id, wanted, stored }: Observed, live: LiveObject, reason: string): Refusal {
  const [next = {}, had = {}, present = {}] = [wanted, stored, live].map((each) =>
    isFields(each?.spec) ? each.spec : {},
  );
  const differing = Object.keys({ ...had, ...next }).filter(
    (key) => !covers(present[key], next[key] ?? null) && key !== 'versions',
  );
  const values = differing.map((key) =>
    key in present ? `spec.${key}: ${toJson(present[key] ?? null)}` : `no spec.${key}`,
  );
  // With no difference, the cause is Helm's replacing it whole, which drops what the cluster has filled in.
  const remedy =
    values.length > 0
      ? `Give it the live value, through the chart's values or with --patch: ${values.join(', ')}`
      : 'Run the same command without --force or --force-replace.';
  return { do: 'refuse', id, problem: `${reason}, and to make it anew would lose its data`, remedy };
}

function successorOf({ object, wanted, stored }: Observed, live: LiveObject, facts: Facts): LiveObject {
  const [next, had] = [asStored(wanted), asStored(stored ?? {})];
  const successor = merge({ metadata: inheritedMetadata(live) }, next) as LiveObject;
  // Where a hook comes first, the old pods keep their values, and Helm brings the new ones afterwards.
  const keepsValues = holdsKeys(object) && mayStopAtHook(facts);
  if (keepsValues) delete successor.immutable;
  for (const map of holdsKeys(object) ? KEY_MAPS : []) {
    const [present, coming] = [dataIn(live, map), dataIn(next, map)];
    const ofOthers = pickBy(present, (_, key) => !(key in dataIn(had, map)));
    // Another type may demand keys that the old one lacks.
    const isRetyped = (next.type ?? 'Opaque') !== (live.type ?? 'Opaque');
    const keys = keepsValues ? { ...(isRetyped && coming), ...present } : { ...ofOthers, ...coming };
    if (isEmpty(keys)) delete successor[map];
    else successor[map] = keys;
  }
  // Until Helm has brought the new pods, a Service must reach the old ones as it does today.
  if (object.groupKind === 'Service') {
    const isSameType = (get(wanted, 'spec.type') ?? 'ClusterIP') === get(live, 'spec.type');
    const routing = pick(live.spec as Fields, 'selector', ...(isSameType ? ['ports'] : []));
    successor.spec = { ...omit(successor.spec as Fields, 'selector'), ...routing };
  }
  return omit(successor, 'status') as LiveObject;
}

/** A binding to a role that is not there yet grants nothing, and only a cluster's administrator may create one. */
function roleOf({ id, wanted }: Observed, { objects }: Facts): Step[] {
  const { kind, name } = pick(wanted.roleRef as Fields | undefined, 'kind', 'name');
  return objects
    .filter(
      (role) =>
        !role.live &&
        role.id.kind === kind &&
        role.id.name === name &&
        (role.id.namespace ?? id.namespace) === id.namespace,
    )
    .map((role) => ({
      do: 'create',
      id: role.id,
      body: role.wanted,
      why: 'created ahead of the binding that now names it',
    }));
}

// Helm 3 sends a post-renderer no hooks, so there a hook gets the chart's new draw whatever we keep.
import { describe } from '../../../findings/words.ts';
import { eventsOf } from '../../../manifest/hooks.ts';
import type { KubeObject } from '../../../manifest/object.ts';
import { drawnPlaces } from '../../../secrets/drawn.ts';
import { isSecretObject, placesOf, type Place } from '../../../secrets/places.ts';
import { isKept } from './draws.ts';
import { isOnlyPem } from './pem.ts';
import { isKeyOfSecret, nameOfPlace, type Weighing } from './weighing.ts';

const REMEDY = 'Helm 3 lets no post-renderer edit a hook. Run "helm fixup upgrade" with the same arguments.';
/** A shorter draw stands in a hook by chance. */
const MIN_LENGTH = 6;

export function runsAtUpgrade(hook: KubeObject): boolean {
  return eventsOf(hook, 'upgrade').length > 0;
}

/** Those of the second render. */
export function runningHookTexts({ facts }: Weighing): Place[] {
  return (facts.others[0]?.unseenHooks ?? []).filter(runsAtUpgrade).flatMap((hook) => [...placesOf(hook).values()]);
}

export function checkUnseenHooks(weighing: Weighing): void {
  const refuse = (hook: KubeObject, problem: string, secret: KubeObject): void => {
    const flags = ['--recreate', `Secret/${secret.id.name}`];
    weighing.refusals.push({ do: 'refuse', id: weighing.facts.place(hook), problem, remedy: REMEDY, flags });
  };
  for (const { object, text } of runningHookTexts(weighing)) {
    const kept = weighing.draws.foundIn(text, 1).find((draw) => isKept(draw) && draw.value.length >= MIN_LENGTH);
    if (!kept) continue;
    const secret = kept.origin.object;
    refuse(object, `this hook would get a new password, while ${describe(secret.id)} keeps its own`, secret);
  }
  const [second = [], ...later] = weighing.facts.others.map(({ unseenHooks }) => unseenHooks);
  const secrets = second.filter((hook) => isSecretObject(hook) && runsAtUpgrade(hook));
  const replacesOld = (place: Place): boolean => {
    const old = isKeyOfSecret(place) && !isOnlyPem(place.text) ? weighing.earlier.at(place) : undefined;
    return old !== undefined && old.text !== place.text && !weighing.earlier.isRecreated(place.object);
  };
  // The first render had no hooks, so it takes a third to tell what a hook draws.
  if (later.length === 0)
    weighing.isInDoubt ||= secrets.some((secret) => [...placesOf(secret).values()].some(replacesOld));
  for (const place of drawnPlaces(secrets, later).filter(replacesOld)) {
    refuse(place.object, `this hook would get a new value for ${nameOfPlace(place)}`, place.object);
  }
}

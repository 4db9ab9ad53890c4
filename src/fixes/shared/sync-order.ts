// When Argo CD applies an object: in which phases of a sync, and in which wave.
import { max, min } from 'lodash-es';
import { HOOK_DELETE_POLICY, HOOK } from '../../kubernetes/annotations.ts';
import type { ObjectView } from '../../kubernetes/group-kind.ts';
import type { Resource } from '../resource.ts';

const ARGOCD_HOOK = 'argocd.argoproj.io/hook';
const ARGOCD_DELETE_POLICY = 'argocd.argoproj.io/hook-delete-policy';
const HELM_WEIGHT = 'helm.sh/hook-weight';
const WAVE = 'argocd.argoproj.io/sync-wave';

/** What makes an object a hook, and says when it is deleted. */
export const HOOK_ANNOTATIONS: readonly string[] = [
  HOOK,
  HOOK_DELETE_POLICY,
  HELM_WEIGHT,
  ARGOCD_HOOK,
  ARGOCD_DELETE_POLICY,
];

type Phase = 'PreSync' | 'Sync' | 'PostSync';

const PHASES: readonly Phase[] = ['PreSync', 'Sync', 'PostSync'];
const PHASE_OF_HELM_EVENT: ReadonlyMap<string, Phase> = new Map([
  ['pre-install', 'PreSync'],
  ['pre-upgrade', 'PreSync'],
  ['post-install', 'PostSync'],
  ['post-upgrade', 'PostSync'],
]);

function wordsIn(object: ObjectView, annotation: string): string[] {
  return (object.annotation(annotation) ?? '').split(',').flatMap((word) => word.trim() || []);
}

/** Whether Argo CD applies it as no hook, and so compares it with the live object. */
export function isOrdinary(object: ObjectView): boolean {
  return object.annotation(ARGOCD_HOOK) === undefined && [undefined, 'crd-install'].includes(object.annotation(HOOK));
}

/** Argo CD's own annotation wins over Helm's. */
function hookTypesOf(object: ObjectView): string[] {
  const own = wordsIn(object, ARGOCD_HOOK);
  return own.length > 0 ? own : wordsIn(object, HOOK).flatMap((event) => PHASE_OF_HELM_EVENT.get(event) ?? []);
}

/** None for an ordinary object, a test, or a hook that runs only at a deletion or a failure. */
export function hookPhasesOf(object: ObjectView): Phase[] {
  const types = hookTypesOf(object);
  return PHASES.filter((phase) => types.includes(phase));
}

/** Whether it is a hook that is meant to outlive the sync that makes it. The next sync deletes it all the same. */
export function isLastingHook(object: ObjectView): boolean {
  const isScratch =
    wordsIn(object, HOOK_DELETE_POLICY).includes('hook-succeeded') ||
    wordsIn(object, ARGOCD_DELETE_POLICY).includes('HookSucceeded');
  return hookPhasesOf(object).length > 0 && !isScratch;
}

export function waveOf(object: ObjectView): number {
  return Number(
    [WAVE, HELM_WEIGHT].map((key) => object.annotation(key)).find((text) => /^[+-]?\d+$/.test(text ?? '')) ?? 0,
  );
}

export function setWave(resource: Resource, wave: number, message: string): void {
  resource.set(['metadata', 'annotations', WAVE], String(wave), message);
}

/**
 * Only the Sync phase has ordinary objects. This moves the hooks of another phase there, into waves before or after all
 * others. They keep their order, and ordinary objects can then stand between them.
 */
export function moveHooksIntoSync(resources: readonly Resource[], phase: 'PreSync' | 'PostSync'): void {
  const runsIn =
    (wanted: Phase) =>
    (each: Resource): boolean =>
      hookPhasesOf(each).includes(wanted);
  const taken = [0, ...resources.filter((each) => isOrdinary(each) || runsIn('Sync')(each)).map(waveOf)];
  // An object has one wave, so a hook that runs both before and after can move only its first run.
  const hooks = resources
    .filter(runsIn(phase))
    .filter((each) => phase === 'PreSync' || hookPhasesOf(each).length === 1);
  const waves = hooks.map(waveOf);
  const shift =
    phase === 'PreSync'
      ? Math.min(0, (min(taken) ?? 0) - 1 - (max(waves) ?? 0))
      : Math.max(0, (max(taken) ?? 0) + 1 - (min(waves) ?? 0));
  // Such a hook then has a new wave among the PostSync hooks too, so these shift along.
  const along = phase === 'PreSync' && hooks.some(runsIn('PostSync')) ? resources.filter(runsIn('PostSync')) : [];
  for (const hook of new Set([...hooks, ...along]))
    setWave(hook, waveOf(hook) + shift, 'kept its place among the hooks');
  for (const hook of hooks) {
    const types = new Set(hookTypesOf(hook).map((type) => (type === phase ? 'Sync' : type)));
    hook.set(['metadata', 'annotations', ARGOCD_HOOK], [...types].join(','), 'made it a hook of the Sync phase');
  }
}

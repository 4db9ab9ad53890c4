import { ARGOCD_FIXES, SKIPPABLE_ARGOCD_FIXES } from './argocd/index.ts';
import { addMetadata } from './customise/add-metadata/index.ts';
import { applyPatches } from './customise/apply-patches/index.ts';
import { replaceImages } from './customise/replace-images/index.ts';
import { setPodDefaults } from './customise/set-pod-defaults.ts';
import { setPodSecurity } from './customise/set-pod-security/index.ts';
import type { Fix } from './fix.ts';
import { conformFields } from './repair/conform/index.ts';
import { dropDummyCa } from './repair/drop-dummy-ca.ts';
import { dropNamespace } from './repair/drop-namespace.ts';
import { dropObjects } from './repair/drop-objects.ts';
import { dropRepeatedObjects } from './repair/drop-repeated-objects.ts';
import { injectNamespace } from './repair/inject-namespace.ts';
import { moveNamespace } from './repair/move-namespace/index.ts';
import { protectData } from './repair/protect-data.ts';
import { refuseCollisions } from './repair/refuse-collisions.ts';
import { stripAnnotations } from './repair/strip-annotations/index.ts';
import { upgradeApis } from './repair/upgrade-apis/index.ts';

/** In running order. */
export const FIXES: readonly Fix[] = [
  // On the objects as "helm template" prints them, which is what people write their patches for.
  applyPatches,

  // First of the repairs, so that the others see today's paths.
  upgradeApis,
  // Before the repairs that would stop at a field of the wrong type.
  conformFields,
  injectNamespace,
  stripAnnotations,
  dropDummyCa,
  moveNamespace,
  dropNamespace,
  dropObjects,
  // After the drops, since two objects that both leave do not collide.
  refuseCollisions,
  // After the namespaces are settled, which tell whether two objects are one.
  dropRepeatedObjects,
  protectData,
  ...ARGOCD_FIXES,

  // Last, so that they cover what a patch added. Pod defaults can bring images of their own.
  setPodDefaults,
  setPodSecurity,
  replaceImages,
  addMetadata,
];

/** The repairs that run unasked. */
export const DEFAULT_FIXES: readonly string[] = [injectNamespace, stripAnnotations, dropDummyCa].map(
  ({ name }) => name,
);

/** The pins are in `pin/`, which only a run with a cluster loads. */
export const PIN_NAMES = ['pin-selectors', 'pin-claim-templates', 'pin-jobs', 'pin-replicas', 'pin-secrets'] as const;

export const CHECK_UPGRADE = 'check-upgrade';

/** What `--skip` takes. */
export const SKIPPABLE: readonly string[] = [...DEFAULT_FIXES, ...SKIPPABLE_ARGOCD_FIXES, ...PIN_NAMES, CHECK_UPGRADE];

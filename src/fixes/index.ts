import type { Findings } from '../findings/finding.ts';
import type { Resource } from '../manifest/resource.ts';
import { addSyncOptions } from './add-sync-options.ts';
import { dropDummyCa } from './drop-dummy-ca.ts';
import { dropNamespace } from './drop-namespace.ts';
import { dropObjects } from './drop-objects.ts';
import type { Fix, FixContext } from './fix.ts';
import { injectNamespace } from './inject-namespace.ts';
import { moveNamespace, refuseCollisions } from './move-namespace/index.ts';
import { protectData } from './protect-data.ts';
import { stripAnnotations } from './strip-annotations/index.ts';
import { upgradeApis } from './upgrade-apis/index.ts';

/** In running order. */
export const FIXES: readonly Fix[] = [
  // First, so that the others see today's paths.
  upgradeApis,
  injectNamespace,
  stripAnnotations,
  dropDummyCa,
  moveNamespace,
  dropNamespace,
  dropObjects,
  // After the drops, since two objects that both leave do not collide.
  refuseCollisions,
  protectData,
  addSyncOptions,
];

/** The fixes that run unasked, and that `--skip` takes. */
export const DEFAULT_FIXES: readonly string[] = [injectNamespace.name, stripAnnotations.name, dropDummyCa.name];

export function runFixes(resources: readonly Resource[], context: FixContext, findings: Findings): void {
  for (const fix of FIXES) {
    if (context.options.skip.includes(fix.name)) continue;
    findings.step = fix.name;
    fix.run(
      resources.filter((resource) => !resource.dropped),
      context,
    );
  }
}

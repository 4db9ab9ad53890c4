// The steps of a run. Each checks all that it can, and nothing is written until all have passed.
import { CHECK_UPGRADE } from '../fixes/index.ts';
import { helmOf } from '../helm/caller.ts';
import { baseIfReadable } from '../release/history.ts';
import { clusterForCrds, prepareCrdApply } from './crds.ts';
import { fixManifests, type Fixed, type Fixing } from './fix-manifests.ts';
import { guardOutput } from './guard/index.ts';
import type { Invocation } from './invocation.ts';
import type { Run } from './run.ts';

export interface Prepared extends Fixed {
  /** Undefined where nothing goes to the cluster. */
  readonly apply: (() => Promise<void>) | undefined;
}

/** Helm 4 refuses a post-renderer's empty output, though it installs a chart that renders nothing. */
const NOTHING_RENDERED = '# The chart rendered no object.\n';

export async function prepare(
  read: () => Buffer | Promise<Buffer>,
  run: Run,
  { known, findHost, unseenHooks }: Fixing = {},
): Promise<Prepared> {
  const { findings } = run;
  const applyTo = await clusterForCrds(run);
  const fixed = await fixManifests(await read(), run, { known, findHost });
  const { transformed, output, objects, appliedApart } = fixed;
  const { input, scopes } = transformed;
  const leaving = await findings.step('guard', (recorder) =>
    guardOutput({ input, after: objects, scopes, appliedApart, unseenHooks }, run, recorder),
  );
  const [{ host }, base] = [fixed, baseIfReadable(run.release)];
  if (host && base && !run.settings.skip.includes(CHECK_UPGRADE)) {
    await findings.step(CHECK_UPGRADE, async () =>
      (await import('./check/filter.ts')).checkUpgrade(fixed, host, base, run),
    );
  }
  const mustKeep = new Set(leaving.map(({ name }) => name));
  const apply = await findings.step('crds', (recorder) =>
    prepareCrdApply(transformed, applyTo, mustKeep, run, recorder),
  );
  const isRefused = objects.length === 0 && output.join('').trim() === '' && helmOf(run.caller)?.major === 4;
  return { ...fixed, output: isRefused ? [NOTHING_RENDERED] : output, apply };
}

/** Writes the report, the files and the CRDs. */
export async function writeSideEffects({ writeFiles, apply }: Prepared, invocation: Invocation): Promise<void> {
  // The cluster comes last of all that can fail, so a report that cannot be written must show itself before.
  invocation.findings.step('deliver', () => {
    invocation.report();
    writeFiles();
  });
  if (!apply) return;
  await invocation.findings.step('crds', async () => {
    await apply();
    invocation.report();
  });
}

// The steps of a run. Each checks all that it can, and nothing is written until all have passed.
import type { Context, Transformed } from '../engine/transform.ts';
import { helmOf } from '../helm/caller.ts';
import type { Invocation } from './invocation.ts';
import { chain } from './chain.ts';
import { transformInput } from './context.ts';
import { clusterForCrds, prepareCrdApply, prepareCrdFiles } from './crds.ts';
import { withKeptMarks } from './guard-marks.ts';
import { guardOutput } from './guard.ts';
import { withRecord } from './remember.ts';
import type { Manifests, Run } from './run.ts';

export interface Prepared extends Manifests {
  readonly transformed: Transformed;
  readonly writeFiles: () => void;
  /** Undefined where nothing goes to the cluster. */
  readonly apply: (() => Promise<void>) | undefined;
}

/** Helm 4 refuses a post-renderer's empty output, though it installs a chart that renders nothing. */
const NOTHING_RENDERED = '# The chart rendered no object.\n';

/** `known` is what the command knows better than the caller can tell. */
export async function prepare(
  read: () => Buffer | Promise<Buffer>,
  run: Run,
  known: Partial<Context> = {},
): Promise<Prepared> {
  const { findings } = run;
  const applyTo = await clusterForCrds(run);
  const transformed = await transformInput(await read(), run, known);
  const writeFiles = await findings.step('crds', (recorder) => prepareCrdFiles(transformed, run, recorder));
  const chained = await findings.step('then', () => chain(transformed, run));
  const { input, scopes, crds } = transformed;
  const appliedApart = new Set(run.settings.crds === 'apply' ? crds.map(({ id }) => id.name) : []);
  const marked = await findings.step('protect-data', (recorder) =>
    withKeptMarks(chained, { input, scopes, appliedApart }, run, recorder),
  );
  const { output, objects } = findings.step('remember', (recorder) => withRecord(marked, run, recorder));
  const leaving = await findings.step('guard', (recorder) =>
    guardOutput({ input, after: objects, scopes, appliedApart }, run, recorder),
  );
  const mustKeep = new Set(leaving.map(({ name }) => name));
  const apply = await findings.step('crds', (recorder) =>
    prepareCrdApply(transformed, applyTo, mustKeep, run, recorder),
  );
  const isRefused = objects.length === 0 && output.join('').trim() === '' && helmOf(run.caller)?.major === 4;
  return { output: isRefused ? [NOTHING_RENDERED] : output, objects, transformed, writeFiles, apply };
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

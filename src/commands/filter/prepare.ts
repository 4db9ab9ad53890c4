// The steps of a run. Each checks all that it can, and nothing is written until all have passed.
import type { Context, Transformed } from '../../engine/transform.ts';
import { Failure } from '../../findings/failure.ts';
import type { Recorder } from '../../findings/recorder.ts';
import { count } from '../../findings/words.ts';
import { guard } from '../../guard/index.ts';
import { helmOf } from '../../helm/caller.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Invocation } from '../invocation.ts';
import { chain, type Manifests } from './chain.ts';
import { transformInput } from './context.ts';
import { clusterForCrds, prepareCrdApply, prepareCrdFiles } from './crds.ts';
import { withRecord } from './remember.ts';
import type { Run } from './run.ts';

export interface Prepared extends Manifests {
  readonly transformed: Transformed;
  readonly writeFiles: () => void;
  /** Undefined where nothing goes to the cluster. */
  readonly apply: (() => Promise<void>) | undefined;
}

/** Helm 4 refuses a post-renderer's empty output, though it installs a chart that renders nothing. */
const NOTHING_RENDERED = '# The chart rendered no object.\n';

/** `known` is what the command knows better than the caller can tell. */
export async function prepare(read: () => Buffer, run: Run, known: Partial<Context> = {}): Promise<Prepared> {
  const { findings } = run;
  const applyTo = await clusterForCrds(run);
  const transformed = await transformInput(read(), run, known);
  const writeFiles = await findings.step('crds', (recorder) => prepareCrdFiles(transformed, run, recorder));
  const chained = await findings.step('then', () => chain(transformed, run));
  const { output, objects } = findings.step('remember', (recorder) => withRecord(chained, run, recorder));
  const mustKeep = await findings.step('guard', (recorder) => guardOutput(transformed, objects, run, recorder));
  const apply = await findings.step('crds', (recorder) =>
    prepareCrdApply(transformed, applyTo, mustKeep, run, recorder),
  );
  const isRefused = objects.length === 0 && output.join('').trim() === '' && helmOf(run.caller)?.major === 4;
  return { output: isRefused ? [NOTHING_RENDERED] : output, objects, transformed, writeFiles, apply };
}

/** Gives the names of the CRDs that --crds apply must mark `keep`. */
async function guardOutput(
  { crds, input, scopes }: Transformed,
  output: readonly KubeObject[],
  { settings, caller, namespace, target }: Run,
  recorder: Recorder,
): Promise<ReadonlySet<string | undefined>> {
  const applying = new Set(settings.crds === 'apply' ? crds.map(({ id }) => id.name) : []);
  // With the guard off we cannot tell which CRDs leave a release, so all that are live get the mark.
  if (!settings.guard) return applying;
  const crdsOnly = settings.crds === 'only';
  return guard({ input, output, scopes, namespace, caller, target, applying, crdsOnly }, recorder);
}

/** To be called when nothing more can warn, and before anything is written. */
export function enforceStrict({ settings, findings }: Run): void {
  findings.step('strict', () => {
    const warnings = findings.at('warning').length;
    if (settings.strict && warnings > 0)
      throw new Failure(`${count(warnings, 'warning')} under --strict`, 'Follow each remedy, or take --strict away.');
  });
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

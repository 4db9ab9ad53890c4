// The filter's steps after the repair. Each checks all that it can, and nothing is written until all have passed.
import { once } from 'lodash-es';
import type { Messages } from './cli/messages.ts';
import { guard } from './cluster/guard.ts';
import type { Target } from './cluster/kubeconfig.ts';
import { findTarget } from './cluster/target.ts';
import { prepareFiles } from './crds/files.ts';
import { Failure, UsageFailure } from './findings/failure.ts';
import { count } from './findings/words.ts';
import { isUnwanted } from './fixes/strip-annotations/faults.ts';
import { stripAnnotations } from './fixes/strip-annotations/index.ts';
import { helmOf } from './hosts/caller.ts';
import { runChained } from './hosts/chained-program.ts';
import type { Resource } from './manifest/resource.ts';
import { resourcesIn, writeStream } from './manifest/stream.ts';
import { repair, type Repaired, type Run } from './repair.ts';

export interface Prepared {
  readonly output: readonly string[];
  readonly writeFiles: () => void;
  /** Undefined where nothing goes to the cluster. */
  readonly apply: (() => Promise<void>) | undefined;
}

export async function prepare(
  read: () => Buffer,
  run: Run,
  env: NodeJS.ProcessEnv,
  messages: Messages,
): Promise<Prepared> {
  const { options, caller, namespace, findings } = run;
  const target = once(() => findTarget(options, caller, env));
  const applyTo = await checkCluster(run, target);
  const repaired = repair(read(), run);
  const { crds, input, scopes } = repaired;
  let output = writeStream(repaired.parts);
  let objects: readonly Resource[] = resourcesIn(repaired.parts).filter((resource) => !resource.dropped);
  const writers = await prepareCrdFiles(repaired, run);

  findings.step = 'then';
  if (options.chained) {
    const chained = runChained(options.chained.program, options.chained.args, output.join(''), objects.length > 0);
    messages.relay(chained.said);
    [output, objects] = [[chained.text], chained.resources];
  }

  findings.step = 'guard';
  const applying = new Set(options.crds === 'apply' ? crds.map(({ id }) => id.name) : []);
  const guarded = {
    input,
    output: objects,
    scopes,
    namespace,
    caller,
    target,
    applying,
    crdsOnly: options.crds === 'only',
  };
  // With the guard off we cannot tell which CRDs leave a release, so all that are live get the mark.
  const mustKeep = options.guard ? await guard(guarded, findings) : applying;

  findings.step = 'crds';
  let apply: Prepared['apply'];
  if (applyTo && crds.length > 0) {
    apply = await prepareToApply(crds, applyTo, mustKeep, run, messages);
  } else if (applying.size > 0) {
    const message = `Helm only templates or dry-runs, so --crds apply wrote nothing; it would apply ${count(applying.size, 'CRD')}`;
    findings.warn(message, 'Until a real run has applied them, a dry run cannot find their kinds.');
  }

  findings.step = 'strict';
  const warnings = findings.at('warning').length;
  if (options.strict && warnings > 0)
    throw new Failure(`${count(warnings, 'warning')} under --strict`, 'Follow each remedy, or take --strict away.');
  return { output, apply, writeFiles: () => writers.forEach((write) => write()) };
}

/** Stops at a cluster that contradicts Helm's, or is needed and unknown. Gives the cluster if CRDs are to go there. */
async function checkCluster(
  { options, caller }: Run,
  target: () => Promise<Target | Failure>,
): Promise<Target | undefined> {
  const helm = helmOf(caller);
  if (helm && (options.kubeconfig ?? options.kubeContext) !== undefined) await target();
  if (options.crds !== 'apply' || helm?.writesToCluster === false) return undefined;
  const found = await target();
  if (found instanceof Failure)
    throw new UsageFailure(`--crds apply needs a cluster, and ${found.message}`, found.remedy);
  return found;
}

async function prepareCrdFiles({ crds, input }: Repaired, { options, findings }: Run): Promise<(() => void)[]> {
  const writers = options.crdsOut !== undefined && crds.length > 0 ? [prepareFiles(crds, options.crdsOut)] : [];
  if (options.crdsChart === undefined) return writers;
  const { prepareChart } = await import('./crds/chart.ts');
  return [...writers, prepareChart(crds, input, options.crdsChart, findings)];
}

async function prepareToApply(
  crds: readonly Resource[],
  target: Target,
  mustKeep: ReadonlySet<string | undefined>,
  { options, caller, namespace, findings }: Run,
  messages: Messages,
): Promise<() => Promise<void>> {
  const { prepareApply } = await import('./cluster/apply/index.ts');
  const strips = findings.at('change').filter(({ fix }) => fix === stripAnnotations.name);
  return prepareApply({
    crds,
    target,
    mustKeep,
    release: { name: helmOf(caller)?.release, namespace: namespace.known() },
    isStripped: (crd, key, liveValue) =>
      strips.some(({ subject, path }) => subject === crd && path?.at(-1) === key) &&
      isUnwanted(key, liveValue, options),
    progress: (text) => messages.progress(text),
  });
}

// Gathers what the transform must know of the world, and runs it.
import { readCrdSource } from '../crds/sources.ts';
import { transform, type Context, type Transformed } from '../engine/transform.ts';
import type { Recorder } from '../findings/recorder.ts';
import { helmOf } from '../helm/caller.ts';
import { conformFacts } from './conform-facts.ts';
import { destinationOf } from './destination.ts';
import type { Run } from './run.ts';

/** `known` is what the command knows better than the caller can tell. */
export async function transformInput(input: Buffer, run: Run, known: Partial<Context> = {}): Promise<Transformed> {
  const { settings, caller, namespace, findings } = run;
  const forArgoCd = caller.kind === 'argocd';
  const context: Context = {
    inputName: forArgoCd ? "Helm's output" : 'stdin',
    namespace,
    ...(await destinationOf(run)),
    crdSources: await findings.step('crds', () =>
      Promise.all(settings.crdsFrom.map((name) => readCrdSource(name, helmOf(caller)))),
    ),
    // Argo CD puts a CRD ahead of its objects, and retries a sync that a webhook refused.
    checksInstallOrder: !forArgoCd,
    isReported: run.options.config.report !== undefined,
    ...known,
  };
  const facts = settings.conform ? await findings.step('conform', () => conformFacts(input, run, context)) : {};
  const transformed = transform(input, settings, { ...context, ...facts });
  findings.include(transformed.findings);
  return transformed;
}

/** For a command that a person pipes into, where empty input means that the command before it failed. */
export function warnIfEmpty(input: readonly unknown[], recorder: Recorder): void {
  if (input.length === 0)
    recorder.warn('the input holds no object', 'Check that the command before this one succeeded.');
}

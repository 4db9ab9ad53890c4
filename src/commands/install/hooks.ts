// Helm 3 sends no hooks to a post-renderer, so they are rendered apart, to tell the user what they miss.
import { Failure } from '../../findings/failure.ts';
import { Findings } from '../../findings/recorder.ts';
import { someOf } from '../../findings/words.ts';
import type { Context } from '../../engine/transform.ts';
import { OPTION_ROWS } from '../../config/schema.ts';
import { storedIfReadable } from '../../helm/stored-release.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { standaloneText } from '../../manifest/standalone.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import { transformInput } from '../filter/context.ts';
import type { Run } from '../filter/run.ts';
import { renderingFlags, type Job } from './job.ts';

/** Any hook but a test, which an install does not run. */
const DEPLOY_HOOK = /helm\.sh\/hook["']?\s*:(?!\s*["']?test(?:-\w+)?["']?\s)/;

/** The hooks that Helm will run and did not send. Undefined where the chart does not render without a cluster. */
export async function unseenHooks(job: Job): Promise<KubeObject[] | undefined> {
  const { helm, request, helmRuns, run } = job;
  if (helm.major === 4 || helm.commandLine.isOn('no-hooks')) return [];
  const isUpgrade = storedIfReadable(run.caller) !== undefined || helm.commandLine.isOn('is-upgrade');
  const flags = [...(await renderingFlags(job)), ...request.flags.only(['skip-schema-validation', 'enable-dns'])];
  const args = ['template', `--is-upgrade=${isUpgrade}`, ...flags, '--', request.release, request.chart];
  const { status, stdout } = await helmRuns.run(args, 'both');
  return status === 0 ? objectsIn(readStream(stdout, "Helm's output")).filter(isHook) : undefined;
}

/** A second render costs as much as all else that we do, so it is left out where nothing can come of it. */
export async function mayChangeHooks({ run, chartFiles }: Job): Promise<boolean> {
  const isGiven = OPTION_ROWS.some(([name, { job }]) => {
    const layer = run.options.layerOf(name);
    return layer && !layer.isDefault && (job === 'Repair' || job === 'Customise');
  });
  const texts = (await chartFiles()).filter(({ inChart }) => /^(?:templates\/|values\.yaml$)/.test(inChart));
  return isGiven || texts.some((file) => DEPLOY_HOOK.test(file.read().toString()));
}

/** The hooks go through the fixes with the rest, since a patch that matches nothing is an error. */
export async function warnOfHooks(
  hooks: readonly KubeObject[] | undefined,
  input: Buffer,
  run: Run,
  known: Partial<Context>,
): Promise<void> {
  if (!hooks)
    return run.messages.note("Helm 3 sends no hooks to a post-renderer, so the chart's hooks stay as they are");
  if (hooks.length === 0) return;
  const documents = hooks.map((hook) => `\n---\n# Source: ${hook.source}\n${standaloneText(hook)}`);
  const trial = { ...run, findings: new Findings() };
  const text = Buffer.concat([input, Buffer.from(documents.join(''))]);
  const transformed = await transformInput(text, trial, known).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    return warnOfHooks(undefined, input, run, known);
  });
  if (!transformed) return;
  run.findings.step('hooks', (recorder) => {
    for (const hook of transformed.input.slice(-hooks.length)) {
      // Helm puts a hook with no namespace into the release's by itself.
      const changes = transformed.findings.filter(
        ({ subject, level, fix }) => subject === hook && level === 'change' && fix !== 'inject-namespace',
      );
      if (changes.length === 0) continue;
      const missed = someOf([...new Set(changes.map(({ fix }) => fix))]);
      const message = `Helm 3 sends no hooks to a post-renderer, so this one runs without the changes of ${missed}`;
      recorder.warn(message, "Use Helm 4, or make the change through the chart's values.", hook);
    }
  });
}

import type { FlagName } from '../config/flags.ts';
import type { ImageOptions } from '../fixes/customise/options.ts';
import {
  hasImageRules,
  replaceImages,
  replaceImagesIn,
  type ImageUse,
} from '../fixes/customise/replace-images/index.ts';
import { injectNamespace } from '../fixes/repair/inject-namespace.ts';
import { resourcesOver } from '../fixes/resource.ts';
import { fullImage } from '../kubernetes/images.ts';
import { transformInput, warnIfEmpty } from '../pipeline/context.ts';
import { startRun } from '../pipeline/start.ts';
import { enforceStrict } from '../pipeline/strict.ts';
import { flagsBut, type Command } from './command.ts';

/** They say where the manifests go, which has no bearing on the images in them. */
const OF_DELIVERY: readonly FlagName[] = [
  'crds-out',
  'crds-chart',
  'remember',
  'reset-options',
  'no-guard',
  'recreate',
];

export const imagesCommand: Command = {
  name: 'images',
  usage: '[options]',
  summary: 'list the images in the manifests on stdin',
  details: `It prints each image once, by its full name. With --image or --registry, a line holds the image before and after.

Examples:
  helm template app ./chart | helm-fixup images
  helm template app ./chart | helm-fixup images --registry mirror.example.com |
    while read -r from to; do [ "$from" = "$to" ] || crane copy "$from" "$to"; done`,
  flags: flagsBut(...OF_DELIVERY, 'fail-on', 'pin', 'release'),
  readsStdin: true,
  async run(invocation) {
    const run = await startRun(invocation, invocation.layers(), { kind: 'person' });
    const { findings, settings, messages } = run;
    // No image depends on the namespace that is filled in, so none need be named.
    const skip = [...settings.skip, injectNamespace.name];
    const withoutRules = { ...run, settings: { ...settings, skip, images: [], registries: [] } };
    const known = { checksInstallOrder: false };
    const { input, objects } = await transformInput(invocation.readStdin(), withoutRules, known);
    const uses = findings.step(replaceImages.name, (recorder) => {
      warnIfEmpty(input, recorder);
      return replaceImagesIn(resourcesOver(objects, recorder), settings);
    });
    enforceStrict(run);
    findings.step('deliver', () => {
      invocation.report();
      invocation.print([...new Set(uses.map((use) => lineOf(use, settings)))].sort().join(''));
    });
    if (settings.chained)
      messages.note(`--then was not run, so what ${settings.chained.program} changes is not listed`);
    messages.succeeded(findings);
    return 0;
  },
};

/** A mirror needs the version that --image chose. To copy the chart's own would put it under another's tag. */
function lineOf({ original, replaced, final }: ImageUse, options: ImageOptions): string {
  const from = options.registries.length > 0 ? replaced : original;
  return hasImageRules(options) ? `${fullImage(from)} ${fullImage(final)}\n` : `${fullImage(final)}\n`;
}

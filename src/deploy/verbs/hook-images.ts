// --image and --registry for rollback and uninstall. Helm runs the hooks as they are stored, so that is where they change.
import { optionsOf } from '../../config/options.ts';
import { settingsOf } from '../../config/settings.ts';
import { someOf } from '../../findings/words.ts';
import { hasImageRules, replaceImagesIn } from '../../fixes/customise/replace-images/index.ts';
import { resourcesOver } from '../../fixes/resource.ts';
import { formatImage } from '../../kubernetes/images.ts';
import { readManifests, rewritten } from '../../manifest/manifests.ts';
import type { Run } from '../../pipeline/run.ts';
import type { Amend } from '../../plan/steps.ts';
import type { Revision } from '../../release/history.ts';
import type { Job } from '../job.ts';

/** A config file's rules, and those of an upgrade that is being undone, were written for a chart. So only flags count. */
export function replaceHookImages({ revision, hookManifests }: Revision, { findings }: Run, { session }: Job): Amend[] {
  const rules = settingsOf(optionsOf(session.layers.slice(-1)));
  if (!hasImageRules(rules) || !/^(?:rollback|uninstall)$/.test(session.helm.commandLine.verb ?? '')) return [];
  const hooks = hookManifests.map((text) => readManifests(text, `revision ${revision}`));
  const all = hooks.flatMap(({ objects }) => objects);
  const uses = findings.step('replace-images', (recorder) => replaceImagesIn(resourcesOver(all, recorder), rules));
  return hooks.flatMap((hook, index): Amend[] => {
    const moved = uses
      .filter(({ resource }) => hook.objects.includes(resource.object))
      .map(({ original, final }) => [formatImage(original), formatImage(final)])
      .flatMap(([from, to]) => (from === to ? [] : `${to} in place of ${from}`));
    const [first] = hook.objects;
    if (!first || moved.length === 0) return [];
    // The first line names the template, and is no part of what Helm stores.
    const manifest = rewritten(hook).output.join('').replace(/^.*\n/, '');
    const why = `revision ${revision} gives the hook ${first.id.kind} ${first.id.name} ${someOf([...new Set(moved)])}`;
    return [{ do: 'amend', revision, hook: { index, manifest }, lasts: true, why }];
  });
}

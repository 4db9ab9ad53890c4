// A Flux HelmRelease. Flux runs kustomize once for each of its post-renderers.
import type { PatchSet, Step } from '../../fixes/customise/apply-patches/options.ts';
import { isFields } from '../../yaml/value.ts';
import type { Given } from './given.ts';
import type { Reading } from './reading.ts';
import { readSteps } from './transformers.ts';

/** The middle two left with API version v2. */
const KEYS = ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'images'];

export function isHelmRelease({ value }: Given): boolean {
  const { apiVersion, kind } = isFields(value) ? value : {};
  return kind === 'HelmRelease' && typeof apiVersion === 'string' && apiVersion.startsWith('helm.toolkit.fluxcd.io/');
}

export function readHelmRelease(release: Given, reading: Reading): PatchSet[] {
  const spec = release.at('spec');
  const renderers = spec.at('postRenderers').items();
  const sets = renderers.map((renderer): PatchSet => {
    const kustomization = renderer.only(['kustomize']).at('kustomize').only(KEYS);
    return { isKustomization: true, resources: [], steps: readSteps(kustomization, reading) };
  });
  const warnings: Step[] = [];
  const warn = (at: Given, message: string, remedy: string): void =>
    void warnings.push({ type: 'warning', message: `${at.locate()}: ${message}`, remedy });
  if (renderers.length === 0)
    warn(spec, 'the HelmRelease has no postRenderers', 'Add them under spec, or leave out --kustomize.');
  if (!spec.at('commonMetadata').isAbsent)
    warn(
      spec.at('commonMetadata'),
      'only postRenderers are applied, and not commonMetadata',
      'Use --label and --annotation.',
    );
  return warnings.length > 0 ? [...sets, { isKustomization: false, resources: [], steps: warnings }] : sets;
}

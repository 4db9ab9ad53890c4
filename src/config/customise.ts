import { UsageFailure } from '../findings/failure.ts';
import type { CustomiseOptions } from '../fixes/customise/options.ts';
import { readImageRules, readRegistryRules } from './customise/images.ts';
import { readAnnotations, readLabels } from './customise/metadata.ts';
import { readPodDefaults } from './customise/pod-defaults.ts';
import type { Refuse } from './customise/refuse.ts';
import type { Options } from './options.ts';
import type { OptionName } from './schema.ts';

export function customiseOptionsOf(options: Options): CustomiseOptions {
  const { config } = options;
  const refuse =
    (name: OptionName): Refuse =>
    (problem, remedy, path = []) => {
      const location = options.locate(name, path);
      throw new UsageFailure(`${location === undefined ? '--' : ''}${name} ${problem}`, remedy, { location });
    };
  const podDefaults = config['pod-defaults'];
  return {
    images: readImageRules(config.image ?? [], refuse('image')),
    registries: readRegistryRules(config.registry ?? [], refuse('registry')),
    labels: readLabels(config.label ?? [], refuse('label')),
    annotations: readAnnotations(config.annotation ?? [], refuse('annotation')),
    podDefaults: podDefaults === undefined ? undefined : readPodDefaults(podDefaults, refuse('pod-defaults')),
    podSecurity: config['pod-security'],
    checksums: config.checksums ?? false,
  };
}

import type { PatchOptions } from '../../fixes/customise/apply-patches/options.ts';
import type { Options } from '../options.ts';

export function patchOptionsOf(options: Options): PatchOptions {
  return { patches: options.config.patch ?? [] };
}

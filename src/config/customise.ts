import type { CustomiseOptions } from '../fixes/customise/options.ts';
import type { Options } from './options.ts';

export function customiseOptionsOf(options: Options): CustomiseOptions {
  return { labels: new Map((options.config.label ?? []).map((text) => [text, text])) };
}

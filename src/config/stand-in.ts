// What "helm fixup options" prints in place of an item that may hold a Secret's data.
import { UsageFailure } from '../findings/failure.ts';
import { HIDDEN } from '../secrets/shown.ts';
import type { Options } from './options.ts';
import { EDITING_OPTIONS } from './schema.ts';

export function standInFor(name: string): string {
  return `${HIDDEN} ${name}`;
}

export function isStandIn(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith(standInFor(''));
}

export function refuseStandIns(options: Options): void {
  for (const name of EDITING_OPTIONS) {
    const item = options.itemsOf(name).find(({ value }) => isStandIn(value));
    if (!item) continue;
    throw new UsageFailure(
      `"helm fixup options" did not print this ${name}, since it may hold a Secret's data`,
      'Only an upgrade of the release that remembers it can fill it in. Put the original in its place.',
      { location: item.locate() },
    );
  }
}

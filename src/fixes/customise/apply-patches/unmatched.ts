import { distance } from 'fastest-levenshtein';
import { sortBy, uniq } from 'lodash-es';
import { Failure } from '../../../findings/failure.ts';
import { describe } from '../../../findings/words.ts';
import type { FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { fitsTarget, isOfType, type PatchTarget, type TextPattern } from '../../shared/targets.ts';
import type { Aimed } from './options.ts';

const LISTED = 3;
/** Finding the nearest takes a pass over all objects, so of a great many warnings only the first do it. */
const MOST_SEARCHES = 20;

export interface Misses {
  count: number;
}

export function reportUnmatched(step: Aimed, resources: () => Resource[], misses: Misses, context: FixContext): void {
  if (step.ifUnmatched === 'nothing') return;
  const isError = step.ifUnmatched === 'error';
  const nearest = isError || misses.count++ < MOST_SEARCHES ? nearestTo(step.target, resources()) : [];
  const message = `nothing matches ${step.sought}${nearest.length > 0 ? `. The nearest: ${nearest.join(', ')}` : ''}`;
  const location = step.origin.locate();
  const correct = 'Correct it or take it out.';
  const ofPatch =
    'Correct the target, or give the entry "optional: true". A plain post-renderer gets no hooks from Helm 3.';
  const remedy = 'count' in step ? correct : ofPatch;
  if (isError) throw new Failure(message, remedy, { location });
  context.warn(`${location}: ${message}`, remedy);
}

function nearestTo(target: PatchTarget, resources: readonly Resource[]): string[] {
  const gap = (pattern: TextPattern | undefined, text: string): number => {
    if (fitsTarget(pattern, text)) return 0;
    const wanted = (typeof pattern === 'string' ? pattern : (pattern?.source ?? '')).slice(0, 253).toLowerCase();
    return distance(wanted, text.slice(0, 253).toLowerCase()) / Math.max(wanted.length, text.length);
  };
  const ranked = sortBy(resources, ({ id }) => 1.5 * gap(target.kind, id.kind) + gap(target.name, id.name ?? ''));
  const names = ranked.slice(0, LISTED).map(({ id }) => {
    const isVersionOff = fitsTarget(target.kind, id.kind) && !isOfType(id, target);
    return isVersionOff ? `${describe(id)} (${id.apiVersion})` : describe(id);
  });
  return uniq(names);
}

// What --conform needs from outside: how the output will be applied, and the cluster's own schemas.
import type { Context } from '../../engine/transform.ts';
import type { Destination } from '../../fixes/fix.ts';
import type { Run } from './run.ts';

export function conformFacts(
  _input: Buffer,
  _run: Run,
  context: Context,
): Promise<Pick<Destination, 'applyMethod' | 'openApi'>> {
  return Promise.resolve({ applyMethod: context.applyMethod });
}

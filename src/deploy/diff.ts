// `diff`, and what it prints where the command would be refused. A plan that passes is printed by preview.ts.
import { Failure } from '../findings/failure.ts';
import { Refused } from '../findings/refusal.ts';
import { formatStopped } from '../output/plan-data.ts';
import { isData, planViewOf } from '../output/plan-view.ts';
import { printable } from '../output/terminal.ts';
import type { Invocation } from '../pipeline/invocation.ts';
import { deploy } from './index.ts';

export async function diff(invocation: Invocation): Promise<number> {
  const { flags, world, findings } = invocation;
  const view = planViewOf(flags, world);
  try {
    const status = await deploy(invocation, true);
    if (isData(view) && findings.at('error').length > 0) invocation.print(formatStopped(undefined, findings, view));
    return status;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (isData(view)) invocation.print(formatStopped(error, findings, view));
    // helmfile asks this for a release whose CRDs another release is about to bring.
    if (!(error instanceof Refused && flags.control['disable-validation'])) throw error;
    if (!isData(view)) invocation.print(printable(`As the cluster is now, this would be ${error.message}\n`));
    return flags.control['detailed-exitcode'] ? 2 : 0;
  }
}

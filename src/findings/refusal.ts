// A refusal comes before any write, and names the way on. It is plain data, so that a JSON plan can list it.
import { uniq } from 'lodash-es';
import { Failure } from './failure.ts';
import type { ObjectId } from './finding.ts';
import { commandLine, describe } from './words.ts';

export interface Refusal {
  readonly do: 'refuse';
  readonly id?: ObjectId;
  readonly problem: string;
  readonly remedy?: string;
  /** With these, the same command goes on. */
  readonly flags?: readonly string[];
  /** The user's roles are the cause, which does not stop a preview. */
  readonly isOfRoles?: true;
}

/** All that is in the way at once, and the one way on. */
export class Refused extends Failure {
  constructor(readonly refusals: readonly Refusal[]) {
    const problems = refusals.map(({ id, problem }) => (id ? `${describe(id)}: ${problem}` : problem));
    const flags = uniq(refusals.flatMap((refusal) => (refusal.flags ? commandLine(refusal.flags) : [])));
    const remedies = [
      ...uniq(refusals.flatMap(({ remedy }) => remedy ?? [])),
      ...(flags.length > 0 ? [`If that is meant, run the same command with: ${flags.join(' ')}`] : []),
    ];
    const listed = problems.length === 1 ? ` ${problems[0]}` : problems.map((problem) => `\n  ${problem}`).join('');
    super(`refused:${listed}`, remedies.join('\n'));
  }
}

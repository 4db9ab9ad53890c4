import type { Transformed } from '../engine/transform.ts';
import type { Finding } from '../findings/finding.ts';
import type { Findings } from '../findings/recorder.ts';
import type { World } from '../system/world.ts';
import { diffOf } from './diff.ts';
import { tally, whatOf, whereOf } from './format.ts';
import { coloursFor, oneLine } from './terminal.ts';

/** The output of `check`: the findings grouped by object, then any diff, then the count. */
export function formatCheck(
  findings: Findings,
  diffed: Pick<Transformed, 'parts' | 'added'>,
  notes: readonly string[],
  world: World,
): string {
  const colours = coloursFor(world.stdout, world.env);
  const groups = new Map<Finding['subject'], string[]>();
  for (const finding of findings.all.filter((each) => !findings.isAccepted(each))) {
    const lines = groups.get(finding.subject) ?? [colours.bold(whereOf(finding) || 'The whole stream')];
    const level = finding.level === 'change' ? colours.green('change ') : colours.yellow('warning');
    lines.push(`  ${level}  ${whatOf(finding)} ${colours.dim(`[${finding.fix}]`)}`);
    groups.set(finding.subject, lines);
  }
  const list = [...groups.values()].map((lines) => `${lines.join('\n')}\n`).join('');
  const added = new Set(diffed.added);
  const diff = diffed.parts.map((part) => diffOf(part, added.has(part), colours)).join('');
  return [list, diff, [...notes, tally(findings)].map((line) => `${oneLine(line)}\n`).join('')]
    .filter(Boolean)
    .join('\n');
}

// Findings as lines for people.
import { groupBy } from 'lodash-es';
import type { Finding } from '../findings/finding.ts';
import { formatPath, shapeOf } from '../findings/path.ts';
import type { Findings } from '../findings/recorder.ts';
import { count, describe, someOf } from '../findings/words.ts';
import { shownFinding } from '../manifest/secrets.ts';
import { oneLine, printable, type Colours } from './terminal.ts';

/** `ConfigMap shop/web (shop/templates/cm.yaml)`, or what there is of it. */
export function whereOf({ subject, location, source }: Finding): string {
  const origin = location ?? subject?.source ?? source;
  return oneLine(subject ? `${describe(subject.id)}${origin ? ` (${origin})` : ''}` : (origin ?? ''));
}

/** The path, the message and the remedy. Only an error may take several lines. */
export function whatOf(finding: Finding): string {
  const { level, path, message, remedy } = shownFinding(finding);
  const field = path?.length ? formatPath(path) : '';
  const lead = field === '' || message.startsWith(field) ? '' : `${oneLine(field)}: `;
  const isLong = level === 'error' && `${message}${remedy}`.includes('\n');
  const text = remedy ? `${message.replace(/\.$/, '')}.${isLong ? '\n' : ' '}${remedy}` : message;
  return lead + (isLong ? printable(text) : oneLine(text));
}

function line(label: string, where: string, finding: Finding): string {
  return `helm-fixup: ${label}: ${where && `${where}: `}${whatOf(finding)}\n`;
}

export function formatErrors(findings: Findings, colours: Colours): string {
  return findings
    .at('error')
    .map((error) => line(colours.red('error'), whereOf(error), error))
    .join('');
}

/** The same warning about several objects of a kind is one line. The report has each. */
export function formatWarnings(findings: Findings, colours: Colours): string {
  const groups = groupBy(findings.at('warning'), ({ subject, path, message, remedy }) =>
    JSON.stringify([subject?.id.kind, shapeOf(path ?? []), message, remedy]),
  );
  const lines = Object.values(groups).flatMap(([first, ...rest]) => {
    if (!first) return [];
    const others = [...new Set(rest.map(({ subject }) => subject))].filter((subject) => subject !== first.subject);
    const names = others.map((subject) => subject?.id.name ?? '');
    const also = names.length > 0 ? `, also ${oneLine(someOf(names, 2))}` : '';
    return line(colours.yellow('warning'), whereOf(first) + also, first);
  });
  return lines.join('');
}

export function tally(findings: Findings): string {
  return `${count(findings.at('change').length, 'change')}, ${count(findings.at('warning').length, 'warning')}`;
}

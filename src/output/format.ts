// Findings as lines for people.
import { groupBy, uniq } from 'lodash-es';
import type { Finding } from '../findings/finding.ts';
import { formatPath, shapeOf } from '../findings/path.ts';
import type { Findings } from '../findings/recorder.ts';
import { count, describe, someOf } from '../findings/words.ts';
import { shownFinding } from '../secrets/shown.ts';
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
  return `helm-fixup: ${label}: ${where && `${where}: `}${whatOf(finding)}`;
}

export function formatErrors(errors: readonly Finding[], colours: Colours): string {
  return errors.map((error) => `${line(colours.red('error'), whereOf(error), error)}\n`).join('');
}

/** The same warning about several objects of a kind is one line, and so is each kind of repair. The report has each. */
export function formatWarnings(findings: Findings, colours: Colours): string {
  const listed = findings.listedWarnings();
  const groups = groupBy(listed, ({ fix, repaired, subject, path, message, remedy }) =>
    JSON.stringify(repaired ? [fix, repaired] : [fix, subject?.id.kind, shapeOf(path ?? []), message, remedy]),
  );
  const lines = Object.values(groups).flatMap(([first, ...rest]) => {
    if (!first) return [];
    const text = first.repaired
      ? repairLine(first.repaired, [first, ...rest], colours)
      : warningLine(first, rest, colours);
    return `${text} ${colours.dim(`[${first.fix}]`)}\n`;
  });
  const advice = uniq(listed.flatMap(({ fix }) => findings.advice.get(fix) ?? []));
  return [...lines, ...advice.map((text) => `helm-fixup: ${oneLine(text)}\n`)].join('');
}

function warningLine(first: Finding, rest: readonly Finding[], colours: Colours): string {
  const others = uniq(rest.map(({ subject }) => subject)).filter((subject) => subject !== first.subject);
  const names = others.map((subject) => subject?.id.name ?? '');
  const also = names.length > 0 ? `, also ${oneLine(someOf(names, 2))}` : '';
  return line(colours.yellow('warning'), whereOf(first) + also, first);
}

function repairLine(repair: string, findings: readonly Finding[], colours: Colours): string {
  const all = findings.map(shownFinding);
  const fields = uniq(all.flatMap(({ path }) => (path?.length ? formatPath(path) : [])));
  const objects = uniq(all.flatMap(({ subject }) => (subject ? describe(subject.id) : [])));
  const places = [fields.length > 0 && `at ${someOf(fields, 2)}`, objects.length > 0 && `in ${someOf(objects, 2)}`];
  const details = [all.length > 1 && `${all.length} times`, ...places].filter(Boolean).join('; ');
  return `helm-fixup: ${colours.yellow('repaired')}: ${oneLine(details ? `${repair} (${details})` : repair)}`;
}

export function tally(findings: Findings): string {
  const warnings = findings.at('warning').length;
  const accepted = warnings - findings.listedWarnings().length;
  const counts = `${count(findings.at('change').length, 'change')}, ${count(warnings, 'warning')}`;
  return accepted > 0 ? `${counts} (${accepted} accepted)` : counts;
}

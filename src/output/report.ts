import type { Finding } from '../findings/finding.ts';
import { shownFinding } from '../manifest/secrets.ts';

const REPORT_VERSION = 1;

export function formatReport(findings: readonly Finding[]): string {
  const entries = findings
    .map(shownFinding)
    .map(({ fix, level, message, subject, source, location, path: field, before, after, remedy }) => ({
      fix,
      level,
      message: location ? `${message} (${location})` : message,
      object: subject?.id,
      source: subject?.source ?? source,
      path: field,
      before,
      after,
      remedy,
    }));
  // One finding a line, so that grep and diff work on it.
  const lines = entries.map((entry) => `\n  ${JSON.stringify(entry)}`);
  return `{"version": ${REPORT_VERSION}, "findings": [${lines.join(',')}\n]}\n`;
}

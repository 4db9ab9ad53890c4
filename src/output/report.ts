import type { Finding, ObjectId } from '../findings/finding.ts';
import type { Findings } from '../findings/recorder.ts';
import { shownFinding } from '../secrets/shown.ts';

const REPORT_VERSION = 1;

type Entry = Omit<Finding, 'subject' | 'location' | 'repaired'> & { readonly object?: ObjectId };

export function reportEntry(finding: Finding): Entry {
  const { fix, level, message, subject, source, location, path, before, after, remedy } = shownFinding(finding);
  return {
    fix,
    level,
    message: location ? `${message} (${location})` : message,
    object: subject?.id,
    source: subject?.source ?? source,
    path,
    before,
    after,
    remedy,
  };
}

export function formatReport(findings: Findings): string {
  const entries = findings.all.map((finding) => ({
    ...reportEntry(finding),
    accepted: findings.isAccepted(finding) || undefined,
  }));
  // One finding a line, so that grep and diff work on it.
  const lines = entries.map((entry) => `\n  ${JSON.stringify(entry)}`);
  return `{"version": ${REPORT_VERSION}, "findings": [${lines.join(',')}\n]}\n`;
}

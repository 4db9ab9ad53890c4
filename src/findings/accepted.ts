import { isMatch } from 'matcher';
import type { Finding } from './finding.ts';

/** One --accept. Every part is a glob. */
export interface Acceptance {
  readonly fix: string;
  /** Without it, every warning of the fix is meant. */
  readonly object?: { readonly kind: string; readonly name: string };
}

export function covers({ fix, object }: Acceptance, { level, fix: step, subject }: Finding): boolean {
  if (level !== 'warning' || !isMatch(step, fix)) return false;
  if (!object) return true;
  if (!subject) return false;
  const { apiVersion, kind, name = '' } = subject.id;
  const [group, version] = apiVersion.split('/');
  const kinds = version === undefined ? [kind] : [kind, `${kind}.${group}`];
  return isMatch(kinds, object.kind) && isMatch(name, object.name, { caseSensitive: true });
}

import type { Path } from '../findings/path.ts';

export interface TypeMeta {
  readonly apiVersion: string;
  readonly kind: string;
}

/** As much of an object as the tables in this folder look at. */
export interface ObjectView {
  readonly groupKind: string;
  string(path: Path): string | undefined;
  annotation(key: string): string | undefined;
}

/** `apps` from `apps/v1`; the core group is the empty string. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0));
}

/** `Deployment.apps`, `ConfigMap`: how tables, `--scope` and kubectl name a kind. */
export function groupKindOf({ apiVersion, kind }: TypeMeta): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

export type Scope = 'Cluster' | 'Namespaced';

/** For each API group, its kinds by scope, with spaces between them. */
export type ScopeTable = Readonly<Record<string, Partial<Record<Scope, string>>>>;

export function scopeIn(table: ScopeTable, group: string, kind: string): Scope | undefined {
  const kinds = Object.hasOwn(table, group) ? table[group] : undefined;
  return (['Cluster', 'Namespaced'] as const).find((scope) => kinds?.[scope]?.split(' ').includes(kind));
}

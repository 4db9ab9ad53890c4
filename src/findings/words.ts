import type { ObjectId } from './finding.ts';

/** `ConfigMap shop/web`, or `ClusterRole web`. */
export function describe(id: Omit<ObjectId, 'apiVersion'>): string {
  return `${id.kind} ${id.namespace ? `${id.namespace}/` : ''}${id.name ?? '(no name)'}`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The first few of a list, and how many more there are. */
export function someOf(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** A command for the user to paste, quoted so that text from a manifest stays text in a POSIX shell. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

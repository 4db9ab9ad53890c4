import * as v from 'valibot';
import { readFile, replaceFile } from '../../system/files.ts';
import { isReadOnce } from '../../system/pipes.ts';
import { setAt } from '../../yaml/edit/edit.ts';
import { splitDocuments } from '../../yaml/split.ts';
import { valueOf } from '../../yaml/value.ts';
import { KUBECONFIG } from './schema.ts';
import type { UserEntry } from './select.ts';

/** Sets keys in the config of a user's auth provider. No other byte of the file changes. */
export function saveProviderConfig({ file, name }: UserEntry, keys: Readonly<Record<string, string>>): void {
  if (isReadOnce(file)) return;
  const documents = splitDocuments(readFile(file), file);
  const document = documents.find(({ root }) => root.type === 'map');
  if (!document) return;
  // Another program may have changed the file since we read it.
  const { success, output } = v.safeParse(KUBECONFIG, valueOf(document.root));
  const index = success ? output.users.findIndex((each) => each.name === name && each.user['auth-provider']) : -1;
  if (index === -1) return;
  for (const [key, value] of Object.entries(keys))
    setAt(document, ['users', index, 'user', 'auth-provider', 'config', key], value);
  replaceFile(file, documents.map((each) => each.separator + each.render()).join(''));
}

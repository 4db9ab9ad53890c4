// Helm's record of a revision, for tests that need one which Helm would not write today.
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Sandbox } from './sandbox.ts';

export async function editManifest(
  user: Sandbox,
  [release, revision, namespace]: [string, number, string?],
  edit: (manifest: string) => string,
  kind: 'secret' | 'configmap' = 'secret',
) {
  const holder = await user.live(`${kind}/sh.helm.release.v1.${release}.v${revision}`, namespace);
  const [unwrap, wrap] = kind === 'secret' ? [atob, btoa] : [String, String];
  const record = JSON.parse(gunzipSync(Buffer.from(unwrap(holder.data.release), 'base64')).toString());
  holder.data.release = wrap(
    gzipSync(JSON.stringify({ ...record, manifest: edit(record.manifest) })).toString('base64'),
  );
  await user.kubectl(['replace', '-f', '-'], JSON.stringify(holder));
}

// --checksums beside a password that the chart draws anew at each render.
import { describe, expect, it } from 'vitest';
import { ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { deployment } from '../support/objects.ts';
import { HELMS, useCluster } from '../support/sandbox.ts';

const reading = (name: string, source: string) =>
  deployment(name).replace('image: web', `image: web\n          envFrom: [${source}: {name: ${name}}]`);
const chart = () =>
  folderWith({
    'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
    'templates/secret.yaml':
      'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: "{{ randAlphaNum 24 }}"\n',
    'templates/settings.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  level: {{ .Values.level }}\n',
    'templates/db.yaml': reading('db', 'secretRef'),
    'templates/web.yaml': reading('web', 'configMapRef'),
  });

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);

  it('rolls the pods whose settings change and no others, alike in both uses', async () => {
    const { user } = cluster;
    const line = (level: string) => ['upgrade', '--install', 'app', chart(), `--set=level=${level}`];
    const checksums = () =>
      Promise.all(
        ['db', 'web'].map(
          async (name) =>
            (await user.live(`deployment/${name}`)).spec.template.metadata.annotations['helm-fixup/checksum'],
        ),
      );
    await ok(user.fixed(line('info'), ['--checksums']));
    const [db, web] = await checksums();
    await ok(user.fixed(line('info'), ['--checksums']));
    expect(await checksums()).toEqual([db, web]);
    await ok(user.run('helm-fixup', [...line('debug'), '--checksums']));
    expect(await checksums()).toEqual([db, expect.not.stringMatching(web)]);
    await ok(user.fixed(line('info'), ['--recreate=Secret/db']));
    expect(await checksums()).toEqual([expect.not.stringMatching(db), web]);
  });
});

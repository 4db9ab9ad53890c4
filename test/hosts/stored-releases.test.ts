// Releases as each version of the program really left them in a cluster. scripts/store-set.ts made the files.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { omit } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { ROOT } from '../../scripts/support/paths.ts';
import { ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { historyOf } from '../support/running.ts';
import { HELMS, useCluster, type Sandbox } from '../support/sandbox.ts';
import { standInWebhook } from '../support/webhook.ts';

const STORED = join(ROOT, 'test/stored');
const VERSIONS = readdirSync(STORED).filter((version) => existsSync(join(STORED, version, 'releases')));

/** Creating an object makes its creator the owner of every field, so the stored owners are put back afterwards. */
async function load(user: Sandbox, file: string, namespace: string) {
  const objects = parseAllDocuments(textOf(file), { version: '1.1' }).map((document) => document.toJS());
  const asStream = (list: object[]) => list.map((object) => JSON.stringify(object)).join('\n');
  await user.kubectl(['create', 'namespace', namespace]);
  await user.kubectl(['create', '-f', '-'], asStream(objects.map((object) => omit(object, 'metadata.managedFields'))));
  await user.established(...objects.filter(({ spec }) => spec?.names).map(({ metadata }) => metadata.name));
  await user.kubectl(['replace', '-f', '-'], asStream(objects.filter(({ metadata }) => metadata.namespace)));
  for (const { kind, metadata } of objects.filter(({ metadata }) => !metadata.namespace)) {
    await user.kubectl(['patch', kind, metadata.name, '--type=merge', '-p', JSON.stringify({ metadata })]);
  }
}

describe.each(VERSIONS.flatMap((version) => HELMS.map((helm) => [version, helm] as const)))(
  'from %s, under %s',
  (version, helm) => {
    const cluster = useCluster(helm);
    const stored = (...path: string[]) => join(STORED, version, 'releases', ...path);
    const fixup = (...args: string[]) => ok(cluster.user.helm('fixup', ...args));

    it('a release keeps its options, values and claim through an upgrade, a rollback and an uninstall', async () => {
      const { user } = cluster;
      await load(user, stored(helm, 'remembered.yaml'), 'shop');
      const live = (object: string) => user.live(object, 'shop');
      const [web, claim] = [await live('deployment/web'), await live('pvc/data')];
      expect(web.metadata.managedFields.map(({ manager }: any) => manager)).toEqual(['helm']);
      const options = async () => parse((await fixup('options', 'app', '-n', 'shop')).stdout);
      const remembered = await options();
      expect(remembered).toMatchObject({ protect: true, 'pod-security': 'restricted' });

      await fixup('upgrade', 'app', stored('app'), '-n', 'shop', '--reuse-values');
      const { data, metadata } = await live('configmap/settings');
      expect(data).toEqual({ greeting: 'hi', revision: '3', file: 'patched', overlay: 'patched' });
      expect([metadata.labels.team, metadata.annotations.owner]).toEqual(['web', 'web']);
      const { spec } = await live('deployment/web');
      expect(spec).toEqual(web.spec);
      expect(spec.template.spec).toMatchObject({
        nodeSelector: { pool: 'small' },
        containers: [
          { image: 'mirror.example/library/nginx:1.28', securityContext: { allowPrivilegeEscalation: false } },
        ],
      });
      expect(await live('secret/test-only')).toBeUndefined();
      // A later format may name the kept files differently. The next upgrade shows that they are still there.
      const FILES = ['kustomize', 'patch-file'];
      expect(omit(await options(), FILES)).toEqual(omit(remembered, FILES));
      await fixup('upgrade', 'app', stored('app'), '-n', 'shop', '--reuse-values');
      expect((await live('configmap/settings')).data).toEqual({ ...data, revision: '4' });

      await fixup('rollback', 'app', '1', '-n', 'shop');
      await fixup('upgrade', 'app', stored('app'), '-n', 'shop');
      expect((await live('deployment/web')).spec.template.spec.containers[0].image).toBe(
        'mirror.example/library/nginx:1.27',
      );

      await fixup('uninstall', 'app', '-n', 'shop');
      expect(await live('deployment/web')).toBeUndefined();
      expect((await live('pvc/data')).metadata.uid).toBe(claim.metadata.uid);
    });

    it('an install that stopped before its webhook answered is finished by the same command', async () => {
      const { user } = cluster;
      await load(user, stored(helm, 'unfinished.yaml'), 'operator');
      const live = (object: string) => user.live(object, 'operator');
      const login = await live('secret/login');
      expect(await live('widget/first')).toBeUndefined();

      // What a certificate's issuer and the operator's pod would do.
      const webhook = await standInWebhook(user, 'operator', 'hook');
      const webhooks = [{ name: 'check.stored.example', clientConfig: { caBundle: webhook.caBundle } }];
      await user.kubectl(['patch', 'validatingwebhookconfiguration/operator', '-p', JSON.stringify({ webhooks })]);
      await webhook.becomeReady();

      await fixup(
        'install',
        'operator',
        stored('operator'),
        '-n',
        'operator',
        '--create-namespace',
        '--label',
        'team=web',
      );
      expect((await live('widget/first')).metadata.labels.team).toBe('web');
      expect((await live('secret/login')).data).toEqual(login.data);
      expect(Object.keys((await live('service/hook')).metadata.annotations)).not.toContain(
        'helm-fixup/unfinished-install',
      );
      expect((await historyOf(user, 'operator', 'operator')).at(-1)).toBe('deployed');
      expect((await ok(user.helm('get', 'manifest', 'operator', '-n', 'operator'))).stdout).toContain('name: first');
    });
  },
);

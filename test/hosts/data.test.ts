// Data that an upgrade would take with it, on a cluster whose controllers really make and delete claims.
import { describe, expect, it } from 'vitest';
import { KEEP, statefulSet } from '../support/data-objects.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { claim, configMap, namespace, object } from '../support/objects.ts';
import { HELMS, useLiveCluster } from '../support/sandbox.ts';

const SOON = { timeout: 60_000, interval: 300 };

describe.each(HELMS)('%s', (helm) => {
  const cluster = useLiveCluster(helm);

  /** A release in a namespace of its own, as the post-renderer and as the wrapper deploy it. */
  function release(test: string) {
    const name = `${test}-${helm}`;
    const line = (manifests: string[]) => ['upgrade', '-i', name, chartOf(manifests), '-n', name, '--create-namespace'];
    const live = (what: string) => cluster.user.live(what, name);
    const uid = async (what: string) => (await live(what))?.metadata.uid;
    return {
      name,
      live,
      uid,
      filter: (manifests: string[], ...args: string[]) => cluster.user.fixed(line(manifests), args),
      wrapper: (manifests: string[], ...args: string[]) =>
        cluster.user.run('helm-fixup', [...line(manifests), ...args]),
      /** The UID of a claim, once a controller has made it. */
      made: async (what: string) => (await expect.poll(() => uid(what), SOON).toBeDefined(), uid(what)),
      gone: (what: string) => expect.poll(() => uid(what), SOON).toBeUndefined(),
    };
  }

  it('refuses to delete a set with its claims, which Helm would do', async () => {
    const { name, filter, wrapper, made, uid, gone } = release('owned');
    const set = (own: string) => statefulSet({ name: own, namespace: 'old' }, { whenDeleted: 'Delete' });
    await ok(filter([set('db')], '--move=old'));
    const before = await made('pvc/data-db-0');
    const loss = `would delete StatefulSet ${name}/db, with its claims (data-db-0)`;
    expect(await failed(filter([set('db')]))).toContain(loss);
    expect(await failed(wrapper([set('primary')], '--move=old'))).toContain(loss);
    expect(await failed(filter([configMap('a')]))).toContain(loss);
    expect(await uid('pvc/data-db-0')).toBe(before);
    await ok(filter([configMap('a')], '--no-guard'));
    await gone('pvc/data-db-0');
  });

  it('makes the claims outlive their set under --protect, also once the option is forgotten', async () => {
    const { filter, made, live, uid, gone } = release('outlive');
    const set = statefulSet('db', { whenDeleted: 'Delete' });
    await ok(filter([set]));
    const before = await made('pvc/data-db-0');
    await ok(filter([set], '--protect'));
    await ok(filter([set]));
    await expect.poll(async () => (await live('pvc/data-db-0')).metadata.ownerReferences, SOON).toBeUndefined();
    await ok(filter([configMap('a')]));
    await gone('pod/db-0');
    expect(await uid('pvc/data-db-0')).toBe(before);
  });

  it('refuses to leave a claim that a set mounts by name, or to delete what another release has taken over', async () => {
    const { name, filter, wrapper, uid } = release('others');
    const byName = statefulSet('db', {
      templates: [],
      volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'prod' } }],
    });
    await ok(filter([claim('prod'), byName, configMap('shared')]));
    for (const upgrade of [filter, wrapper])
      expect(await failed(upgrade([claim('prod'), statefulSet('db'), configMap('shared')]))).toContain(
        `would leave behind the claims of StatefulSet ${name}/db (prod)`,
      );

    await ok(cluster.user.helm('install', 'other', chartOf([configMap('shared')]), '-n', name, '--take-ownership'));
    const before = await uid('configmap/shared');
    const refusal = await failed(filter([claim('prod'), byName]));
    expect(refusal).toContain(`another release now owns: ConfigMap ${name}/shared (release other in ${name})`);
    await cluster.user.follow(refusal);
    await ok(filter([claim('prod'), byName]));
    expect(await uid('configmap/shared')).toBe(before);
  });

  it('refuses to start a set on empty claims, and lets the chart drop it for another program', async () => {
    const { name, filter, wrapper, made, uid } = release('empty');
    await ok(filter([statefulSet('db')]));
    const before = await made('pvc/data-db-0');
    const left = `would leave behind the claims of StatefulSet ${name}/db (data-db-0), while`;
    expect(await failed(filter([statefulSet('primary')]))).toContain(`${left} StatefulSet ${name}/primary starts on`);
    expect(await failed(wrapper([statefulSet('db', { templates: ['store'] })]))).toContain(`${left} it starts on`);
    expect([await uid('pvc/data-primary-0'), await uid('pvc/store-db-0')]).toEqual([undefined, undefined]);
    await ok(filter([statefulSet('cache', { program: 'cache' })]));
    expect(await uid('pvc/data-db-0')).toBe(before);
  });

  it('refuses a claim that becomes a hook, though it is marked keep', async () => {
    const { name, filter, wrapper, uid } = release('hook');
    const hook = claim({ name: 'data', annotations: { ...KEEP, 'helm.sh/hook': 'pre-upgrade' } });
    await ok(filter([claim('data'), configMap('a')], '--protect'));
    const before = await uid('pvc/data');
    const refuses = async () => {
      for (const upgrade of [filter, wrapper]) {
        const refusal = await failed(upgrade([hook, configMap('a')]));
        expect(refusal).toContain(`would delete PersistentVolumeClaim ${name}/data, which becomes a hook`);
        expect(refusal).not.toContain('kubectl annotate');
      }
    };
    await refuses();
    // The claim has left the release by now, and the hook would still delete it.
    await ok(filter([configMap('a')]));
    expect(await failed(wrapper([hook, configMap('a')]))).toContain('which becomes a hook');
    expect(await uid('pvc/data')).toBe(before);
    await ok(filter([hook, configMap('a')], '--no-guard'));
    expect(await uid('pvc/data')).not.toBe(before);
  });

  it('leaves keep on a claim when the options are replaced, until --protect=false', async () => {
    const { name, filter, wrapper, live, uid } = release('stays');
    const config = `--config=${folderWith({ 'policy.yaml': 'label: [team=web]\n' })}/policy.yaml`;
    const policy = async () => (await live('pvc/data')).metadata.annotations['helm.sh/resource-policy'];
    await ok(filter([claim('data')], '--protect'));
    const before = await uid('pvc/data');
    await ok(filter([claim('data')], config));
    await ok(wrapper([claim('data')], config));
    await ok(cluster.user.helm('uninstall', name, '-n', name));
    expect(await uid('pvc/data')).toBe(before);
    await ok(filter([claim('data')], '--protect'));
    await ok(filter([claim('data')], '--protect=false'));
    expect(await policy()).toBeUndefined();
  });

  it("uninstalls a Namespace with what its own objects have made, and not with another's", async () => {
    const { user } = cluster;
    const { name, wrapper, uid } = release('holder');
    const inOwn = { name: 'db', namespace: `${name}-own` };
    const service = object('v1', 'Service', inOwn, { spec: { selector: { app: 'db' }, ports: [{ port: 80 }] } });
    await ok(wrapper([namespace(inOwn.namespace), statefulSet(inOwn), service], '--wait'));
    await user.kubectl(['create', '-f', '-'], configMap({ ...inOwn, name: 'theirs' }));
    const uninstall = () => user.run('helm-fixup', ['uninstall', name, '-n', name]);
    expect(await failed(uninstall())).toContain(`Namespace ${name}-own holds ConfigMap ${name}-own/theirs.`);
    expect(await user.live('configmap/theirs', inOwn.namespace)).toBeDefined();
    await user.kubectl(['delete', 'configmap/theirs', '-n', inOwn.namespace]);
    expect((await ok(uninstall())).stderr).toContain(`PersistentVolumeClaim ${name}-own/data-db-0`);
    expect(await uid(`namespace/${inOwn.namespace}`)).toBeUndefined();
  });

  it('refuses to move a Secret that has keys from run time, and moves one that has none', async () => {
    const { name, filter, live } = release('keys');
    const secret = object('v1', 'Secret', { name: 'keys', namespace: 'default' }, { stringData: { user: 'shop' } });
    const patch = (value: string | null) =>
      cluster.user.kubectl(['patch', 'secret/keys', '-n', name, '-p', JSON.stringify({ data: { seal: value } })]);
    await ok(filter([secret], '--move=default'));
    await patch(btoa('only copy'));
    const refusal = await failed(filter([secret]));
    expect(refusal).toContain(`would delete Secret ${name}/keys, with keys that only the live one has (seal)`);
    expect(refusal).not.toMatch(new RegExp(`only copy|${btoa('only copy')}`));
    expect(atob((await live('secret/keys')).data.seal)).toBe('only copy');
    await patch(null);
    await ok(filter([secret]));
    expect(await live('secret/keys')).toBeUndefined();
    await ok(cluster.user.helm('uninstall', name, '-n', name));
  });
});

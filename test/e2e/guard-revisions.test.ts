// Deletions that only some Helms make, or that only the stored release reveals. Each is also shown to be real.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { KUBERNETES_MINOR, tool } from '../../scripts/support/tools.ts';
import { CallingHelm } from '../../src/helm/calling-helm.ts';
import { HelmCommandLine } from '../../src/helm/command-line.ts';
import { askedHistory } from '../../src/release/asked-history.ts';
import { readRelease } from '../../src/release/history.ts';
import { borrowServer, type BorrowedServer } from '../support/borrowed-server.ts';
import { failed, ok } from '../support/exec.ts';
import { chartOf, folderWith } from '../support/files.ts';
import { configMap, crd, namespace, object, widget } from '../support/objects.ts';
import { HELMS, Sandbox, type HelmName } from '../support/sandbox.ts';

const GROUP = 'versions.example';
const KEEP = { 'helm.sh/resource-policy': 'keep' };
const ALL_HELMS = [...HELMS, 'helm4.1.0'] as const;
const users = {} as Record<HelmName, Sandbox>;
let server: BorrowedServer;
let releases = 0;

/** `widgets.GROUP` in v2, and in v1 too unless it is retired. */
function twoVersions(group: string, v1Served = true) {
  const definition = parse(crd(group, { version: 'v2' }));
  definition.spec.versions.push({ ...definition.spec.versions[0], name: 'v1', served: v1Served, storage: false });
  return stringify(definition);
}

beforeAll(async () => {
  server = await borrowServer();
  for (const helm of ALL_HELMS) users[helm] = await Sandbox.create(helm, server);
  await users.helm3.kubectl(['create', '-f', '-'], twoVersions(GROUP));
  await users.helm3.established(`widgets.${GROUP}`);
});
afterAll(() => server?.stop());

/** A release in a namespace of its own name. */
async function installed(helm: HelmName, manifests: string[], args: string[] = [], flags: string[] = []) {
  const [user, name] = [users[helm], `r${++releases}`];
  await ok(user.fixed(['install', name, chartOf(manifests), '-n', name, '--create-namespace', ...flags], args));
  const upgrade = (next: string[], ourArgs: string[] = [], helmFlags: string[] = []) =>
    user.fixed(['upgrade', name, chartOf(next), '-n', name, ...helmFlags], ourArgs);
  const uid = async (what: string) => (await user.live(what, name))?.metadata.uid;
  return { user, name, upgrade, uid };
}

describe('an apiVersion that changes', () => {
  const WIDGET = `widgets.${GROUP}/first`;
  const inVersion = (version: string, annotations?: object, group = GROUP) =>
    widget(group, { name: 'first', annotations }).replace('/v1', `/${version}`);
  const scaler = (version: string) =>
    object(`autoscaling/${version}`, 'HorizontalPodAutoscaler', 'web', {
      spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
    });

  it.for([
    [WIDGET, inVersion('v1'), inVersion('v2'), []],
    ['hpa/web', scaler('v1'), scaler('v2'), []],
    ['hpa/web', scaler('v2'), scaler('v1'), ['--server-side=false']],
  ] as const)('is refused under Helm 4.1.0, which deletes %s', async ([what, before, after, flags]) => {
    const { upgrade, uid } = await installed('helm4.1.0', [before], [], [...flags]);
    expect(await failed(upgrade([after]))).toMatch(
      /refused: this upgrade would delete \w+ r\d+\/\w+ \(.* to .*\), since Helm 4.1.0[^]*4.1.1 or later/,
    );
    expect(await uid(what)).toBeDefined();
    await ok(upgrade([after], ['--no-guard']));
    expect(await uid(what)).toBeUndefined();
  });

  const emulates = it.runIf(KUBERNETES_MINOR >= 33);
  emulates('is refused where --upgrade-apis makes the change, on a cluster that serves both versions', async () => {
    const group = 'admissionregistration.k8s.io';
    const older = await borrowServer('bare', ['--emulated-version=1.33', `--runtime-config=${group}/v1beta1=true`]);
    try {
      const user = await Sandbox.create('helm4.1.0', older);
      const spec = { policyName: 'rules', validationActions: ['Warn'] };
      const chart = chartOf([object(`${group}/v1beta1`, 'ValidatingAdmissionPolicyBinding', 'rules', { spec })]);
      await ok(user.fixed(['install', 'rules', chart]));
      expect(await failed(user.fixed(['upgrade', 'rules', chart], ['--upgrade-apis']))).toContain(
        `would delete ValidatingAdmissionPolicyBinding rules (${group}/v1beta1 to ${group}/v1)`,
      );
    } finally {
      await older.stop();
    }
  });

  it.for(HELMS)('passes under %s, which keeps the object', async (helm) => {
    const { upgrade, uid } = await installed(helm, [inVersion('v1')]);
    const before = await uid(WIDGET);
    await ok(upgrade([inVersion('v2')]));
    expect(await uid(WIDGET)).toBe(before);
  });

  it.for(['true', 'false'])(
    'passes once the object is marked as the refusal says (server-side: %s)',
    async (serverSide) => {
      const { user, upgrade, uid } = await installed(
        'helm4.1.0',
        [inVersion('v1')],
        [],
        [`--server-side=${serverSide}`],
      );
      const before = await uid(WIDGET);
      await user.follow(await failed(upgrade([inVersion('v2')])));
      await ok(upgrade([inVersion('v2')]));
      expect(await uid(WIDGET)).toBe(before);
    },
  );

  it('passes where the new manifest has the mark, and not where the object is gone', async () => {
    const { user, name, upgrade, uid } = await installed('helm4.1.0', [inVersion('v1'), scaler('v1')]);
    const before = await uid(WIDGET);
    await ok(upgrade([inVersion('v2', KEEP), scaler('v1')]));
    expect(await uid(WIDGET)).toBe(before);
    await user.kubectl(['delete', 'hpa/web', '-n', name]);
    const next = [inVersion('v2', KEEP), scaler('v2')];
    expect(await failed(upgrade(next))).toContain('would delete HorizontalPodAutoscaler');
    await ok(upgrade(next, ['--no-guard']));
    expect(await uid('hpa/web')).toBeUndefined();
  });

  it.for([
    ['the old manifest alone had it', KEEP, []],
    ['Helm replaces the object', undefined, ['--server-side=false', '--force-replace']],
  ] as const)('does not trust a live mark where %s', async ([, annotations, flags]) => {
    const { user, name, upgrade, uid } = await installed('helm4.1.0', [inVersion('v1', annotations)]);
    await user.kubectl(['annotate', '--overwrite', WIDGET, '-n', name, 'helm.sh/resource-policy=keep']);
    const refusal = await failed(upgrade([inVersion('v2')], [], [...flags]));
    expect(refusal).toContain('would delete Widget');
    expect(refusal).not.toContain('kubectl annotate');
    await ok(upgrade([inVersion('v2')], ['--no-guard'], [...flags]));
    expect(await uid(WIDGET)).toBeUndefined();
  });

  it('leaves it to Helm to stop where the old version is no longer served', async () => {
    const group = 'retired.example';
    await users.helm3.kubectl(['apply', '-f', '-'], twoVersions(group));
    await users.helm3.established(`widgets.${group}`);
    const { user, upgrade } = await installed('helm4.1.0', [inVersion('v1', undefined, group)]);
    await user.kubectl(['apply', '-f', '-'], twoVersions(group, false));
    await expect
      .poll(async () => (await user.kubectl(['get', '--raw=/apis'])).stdout, { timeout: 60_000 })
      .not.toContain(`${group}/v1`);
    expect(await failed(upgrade([inVersion('v2', undefined, group)]))).toContain('from current release manifest');
  });
});

describe('after a failed upgrade and uninstall --keep-history', () => {
  const BROKEN = [configMap('Not_A_Name')];

  /** Helm 3.19.0 leaves the first revision deployed, and its Namespace live. Any Helm may come next. */
  async function uninstalled(next: HelmName, failures = 1) {
    const own = `own-${releases + 1}`;
    const { user, name, uid } = await installed('helm3', [namespace(own)]);
    for (let count = 0; count < failures; count++)
      await failed(user.helm('upgrade', name, chartOf(BROKEN), '-n', name, '--history-max=0'));
    await ok(user.helm('uninstall', name, '-n', name, '--keep-history'));
    const upgrade = (flags: string[], args: string[] = []) =>
      users[next].fixed(['upgrade', name, chartOf([configMap('a')]), '-n', name, ...flags], args);
    return { own, upgrade, isLive: async () => (await uid(`namespace/${own}`)) !== undefined };
  }

  describe.each(HELMS)('%s', (helm) => {
    it.for([
      ['a plain upgrade', [], 1],
      ['upgrade --install from the tenth revision on', ['--install'], 9],
    ] as const)('%s goes on from the deployed revision', async ([, flags, failures]) => {
      const { own, upgrade, isLive } = await uninstalled(helm, failures);
      expect(await failed(upgrade([...flags]))).toContain(`refused: this upgrade would delete Namespace ${own}`);
      expect(await isLive()).toBe(true);
      await ok(upgrade([...flags], ['--no-guard']));
      expect(await isLive()).toBe(false);
    });

    it('upgrade -i installs anew, and deletes nothing', async () => {
      const { upgrade, isLive } = await uninstalled(helm);
      await ok(upgrade(['-i']));
      expect(await isLive()).toBe(true);
    });
  });
});

describe.each(HELMS)('a chained program that renames, under %s', (helm) => {
  const renaming = (field: string) => {
    const script = '#!/bin/sh\ncd "$(dirname "$0")" && cat > all.yaml && kustomize build .\n';
    return [
      `--then=${join(folderWith({ script, 'kustomization.yaml': `resources: [all.yaml]\n${field}\n` }), 'script')}`,
    ];
  };
  const [db, replica] = [widget(GROUP, 'db'), widget(GROUP, 'db-replica')];

  it.for([
    ['namePrefix: prod-', 'prod-db', undefined],
    ['nameSuffix: -eu', 'db-eu', undefined],
    ['namePrefix: old-', 'old-db', 'namePrefix: new-'],
  ] as const)('is missed: %s', async ([field, stored, next]) => {
    const { upgrade, uid } = await installed(helm, [db], renaming(field));
    expect(await failed(upgrade([db], next && renaming(next)))).toMatch(
      new RegExp(`would delete Widget r\\d+/${stored}[^]*--then`),
    );
    await ok(upgrade([db], renaming(field)));
    expect(await uid(`widgets.${GROUP}/${stored}`)).toBeDefined();
  });

  it.for(['', 'prod-'])(
    'is not suspected where the chart only stops rendering a longer name (prefix "%s")',
    async (prefix) => {
      const args = prefix ? renaming(`namePrefix: ${prefix}`) : [];
      const { upgrade, uid } = await installed(helm, [db, replica], args);
      await ok(upgrade([db, widget(GROUP, 'cache')], args));
      expect(await uid(`widgets.${GROUP}/${prefix}db-replica`)).toBeUndefined();
    },
  );
});

describe.each(ALL_HELMS)('the stored release, read through %s', (helm) => {
  const read = (name: string) => {
    const commandLine = HelmCommandLine.parse(['upgrade', name, 'chart', '-n', name, '--debug']);
    const env = { ...users[helm].env, HELM_DEBUG: 'true' };
    const major = helm === 'helm3' ? 3 : 4;
    const calling = new CallingHelm({ program: tool(helm), commandLine, env, cwd: users[helm].home, major });
    return readRelease(askedHistory(calling, name), false);
  };

  it("has the deployed revision's objects and description, and the latest one's apply method", async () => {
    const description = 'a "quoted"\nline, é';
    const { name, upgrade } = await installed(helm, [configMap('a')], [], [`--description=${description}`]);
    const base = { revision: 1, description, objects: [{ id: { name: 'a' } }] };
    expect(await read(name)).toMatchObject({ base, last: { isServerSide: helm !== 'helm3' } });
    await failed(
      upgrade([configMap('Not_A_Name')], ['--skip=check-upgrade'], helm === 'helm3' ? [] : ['--server-side=false']),
    );
    expect(await read(name)).toMatchObject({ base, last: { isServerSide: false } });
    await ok(upgrade([configMap('a')]));
    expect(await read(name)).toMatchObject({ base: { revision: 3 }, last: { isServerSide: false } });
    expect(await read('absent')).toEqual({ kind: 'absent' });
  });
});

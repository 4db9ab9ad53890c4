// Helm and we go through the same kubeconfigs. Both must end the same way, and show the servers the same credentials.
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { PROGRAM } from '../../scripts/support/paths.ts';
import { assertPrivateNetwork } from '../../scripts/support/private-network.ts';
import { tool } from '../../scripts/support/tools.ts';
import { ok } from '../support/exec.ts';
import { chartOf, folderWith, textOf } from '../support/files.ts';
import { CASES, kubeconfig, oidc, POD, type Setup } from '../support/kubeconfig-cases.ts';
import { configMap, crd } from '../support/objects.ts';
import { privateMachine } from '../support/private-machine.ts';
import { HELMS, Sandbox } from '../support/sandbox.ts';
import { NAME, PORTS, REACHED, RENEWED, Witnesses } from '../support/witnesses.ts';

assertPrivateNetwork();
const witnesses = new Witnesses();
beforeAll(() => witnesses.start());
afterAll(() => witnesses.stop());

/**
 * A Helm that cannot connect never runs its post-renderer, and we must be seen to fail there too. So Node stands in for
 * it, under Helm's name and with Helm's command line, whose first word names this script.
 */
const STAND_IN = `const input = ${JSON.stringify(crd('a.example'))};
const { status, stderr } = require('child_process').spawnSync(${JSON.stringify(PROGRAM)}, ['--crds=apply'], { input });
process.stderr.write(stderr);
process.exitCode = status;`;

const machineFor = (setup: Setup) =>
  privateMachine({ kubeconfig: kubeconfig(setup), install: STAND_IN, ...setup.files }, setup.env);

async function visit(who: 'us' | (typeof HELMS)[number], setup: Setup) {
  const { home, run } = machineFor(setup);
  const flags = ['-n', 'shop', ...(setup.flags ?? [])];
  mkdirSync(join(home, 'stand-in'));
  symlinkSync(process.execPath, join(home, 'stand-in/helm'));
  witnesses.seen = {};
  const { stderr } = await (who === 'us'
    ? run(join(home, 'stand-in/helm'), ['install', 'app', 'chart', '--post-renderer=helm-fixup', ...flags])
    : run(tool(who), ['history', 'app', ...flags]));
  const asked = existsSync(join(home, 'asked')) ? JSON.parse(textOf(home, 'asked')) : undefined;
  return { stderr, home, outcome: { reached: stderr.includes(REACHED), seen: witnesses.seen, asked } };
}

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  it.for(cases)('%s', async ([, setup, wanted]) => {
    const ours = await visit('us', setup);
    for (const helm of HELMS) {
      const helms = await visit(helm, setup);
      expect(ours.outcome, `we said: ${ours.stderr}\n${helm} said: ${helms.stderr}`).toEqual(helms.outcome);
    }
    expect(ours.outcome.reached).toBe(!(wanted instanceof RegExp));
    if (wanted instanceof RegExp) expect(ours.stderr).toMatch(wanted);
    else expect(ours.outcome.seen).toEqual(wanted);
    expect(ours.stderr).not.toMatch(/secret\b|8675309|of-plugin|^\s+at /m);
  });
});

it('saves renewed OIDC tokens as Helm does, and no other byte changes', async () => {
  const before = `# mine\n${kubeconfig(oidc({ 'id-token': 'e30.e30.old', 'refresh-token': 'first' }))}`;
  const after = async (who: 'us' | 'helm4') =>
    textOf((await visit(who, { files: { kubeconfig: before } })).home, 'kubeconfig');
  const ours = await after('us');
  expect(parse(ours).users).toEqual(parse(await after('helm4')).users);
  expect(ours.replaceAll('"', '')).toBe(before.replace('e30.e30.old', RENEWED).replace('first', 'second'));
});

describe('where Helm goes on and we do not', () => {
  it('a redirect from HTTPS to plain HTTP', async () => {
    const { stderr, outcome } = await visit('us', { cluster: { server: `https://${NAME}:${PORTS.secure}/307/plain` } });
    expect(stderr).toContain('which is not secure');
    expect(outcome.seen).toEqual({});
  });
});

describe.each(HELMS)('the namespace that %s renders with', (helm) => {
  const told = configMap({ name: 'told', namespace: '{{ .Release.Namespace }}' });
  const chart = folderWith({ 'templates/told.yaml': told }, chartOf([configMap('bare')]));
  const team = { namespace: 'team' };
  const inPod = (text: string, env = {}) => ({
    files: { ...POD.files, kubeconfig: text },
    env: { ...POD.env, ...env },
  });
  const other = kubeconfig({}, { 'current-context': 'b', contexts: [{ name: 'b', context: { namespace: 'of-b' } }] });
  let user: Sandbox;
  beforeAll(async () => void (user = await Sandbox.create(helm)));

  it.for<[string, Setup, string]>([
    ['no kubeconfig', { env: { KUBECONFIG: 'absent' } }, 'default'],
    ['a context with none', {}, 'default'],
    ["the context's", { context: team }, 'team'],
    ['HELM_NAMESPACE', { context: team, env: { HELM_NAMESPACE: 'shop' } }, 'shop'],
    [
      'HELM_NAMESPACE, and a broken kubeconfig',
      { files: { kubeconfig: '[' }, env: { HELM_NAMESPACE: 'shop' } },
      'shop',
    ],
    ['an empty -n', { context: team, env: { HELM_NAMESPACE: 'shop' }, flags: ['-n', ''] }, 'team'],
    ['several files', { context: team, files: { other }, env: { KUBECONFIG: 'other:kubeconfig' } }, 'of-b'],
    ['HELM_KUBECONTEXT', { files: { other }, env: { KUBECONFIG: 'kubeconfig:other', HELM_KUBECONTEXT: 'b' } }, 'of-b'],
    ['a context that is missing', { context: team, flags: ['--kube-context=absent'] }, 'default'],
    ['a user that Go refuses', { context: team, user: { 'as-groups': ['a'] } }, 'default'],
    ['a boolean for a name', { files: { kubeconfig: kubeconfig({ context: team }).replace('team', 'no') } }, 'default'],
    ["a pod's", inPod(''), 'of-pod'],
    ["a pod's, with a context that has none", inPod(kubeconfig()), 'of-pod'],
    ['POD_NAMESPACE', inPod('', { POD_NAMESPACE: 'shop' }), 'shop'],
    ["the context's, in a pod", inPod(kubeconfig({ context: { namespace: 'default' } })), 'default'],
  ])('%s', async ([, setup, wanted]) => {
    const args = ['template', 'app', chart, '--post-renderer=helm-fixup', ...(setup.flags ?? [])];
    const { PATH, HELM_DATA_HOME } = user.env;
    const { stdout } = await ok(machineFor(setup).run(tool(helm), args, { PATH, HELM_DATA_HOME }));
    expect(stdout.match(/(?<=namespace: ['"]?)[\w-]+/g)).toEqual([wanted, wanted]);
  });
});

import { expect, it } from 'vitest';
import { readCommandLine } from '../../src/cli/command-line.ts';
import { wordsOf } from '../support/exec.ts';
import { fixup } from '../support/in-process.ts';

const read = (line: string) => readCommandLine(wordsOf(line), process.env);

it.for([
  ['--kube-token list upgrade a b', 'upgrade', 'upgrade --kube-token=list -- a b'],
  ['-n diff --debug diff un a', 'diff', 'uninstall --namespace=diff --debug -- a'],
  ['--kube-context upgrade ls -q', 'helm', '--kube-context upgrade ls -q'],
  ['upgrade a b --color never -o json', 'upgrade', 'upgrade --color=never --output=json -- a b'],
  [
    'diff upgrade --allow-unreleased a b --kube-version 1.34 --api-versions x/v1 --include-tests --reset-values',
    'diff',
    'upgrade --install --create-namespace --reset-values -- a b',
  ],
  ['diff upgrade --color a b --allow-unreleased=false', 'diff', 'upgrade -- a b'],
  ['install a b --post-renderer ./other', 'install', 'install --post-renderer=./other -- a b'],
])('%s', ([line, name, forHelm]) => {
  const { command, flags } = read(line);
  expect([command.name, flags.operands.join(' '), flags.mistake]).toEqual([name, forHelm, undefined]);
});

it("reads helm-diff's flags", () => {
  const line = 'diff upgrade a b --context 5 --suppress Role --suppress-secrets --no-color --output simple';
  const control = { context: '5', suppress: ['Role', 'Secret'], color: 'never', output: 'simple' };
  expect(read(line).flags.control).toEqual(control);
  expect(read('diff upgrade a b --color').flags.control).toEqual({ color: 'always' });
});

it('takes the arguments of a post-renderer that is this program, under the flags', () => {
  const args = ['--label=a=1', '--namespace=shop', '--crds=omit'].map((arg) => `--post-renderer-args=${arg}`);
  const { flags } = read(`upgrade --crds apply a b --post-renderer /bin/helm-fixup ${args.join(' ')} --label b=2`);
  expect(flags).toMatchObject({ operands: ['upgrade', '--', 'a', 'b'], isPostRenderer: true, mistake: undefined });
  expect(flags.given).toEqual({ label: ['a=1', 'b=2'], namespace: 'shop', crds: 'apply' });
});

it.for([
  ['diff upgrade a b --show-secrets', '--show-secrets is refused'],
  ['diff upgrade a b --context prod', 'write --kube-context'],
  ['diff upgrade a b --suppress-output-line-regex (', 'Invalid regular expression'],
  ['diff upgrade a b -o dyff', '--output takes diff, simple, json'],
  ['upgrade a b --post-renderer helm-fixup --post-renderer-args=check', 'unexpected argument "check"'],
  ['upgrade a b --post-renderer helm-fixup --post-renderer-args=--lable=a=b', 'Did you mean --label?'],
])('%s is wrong usage', async ([line, message]) => {
  expect(await fixup(wordsOf(line))).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

it("refuses where Helm may have swallowed a word, and Helm's command line cannot be read", async () => {
  const env = { ...process.env, HELM_PLUGIN_NAME: 'fixup', HELM_KUBEINSECURE_SKIP_TLS_VERIFY: 'true' };
  const { status, stderr } = await fixup(['upgrade', 'a', 'b'], '', { env, ancestors: [] });
  expect([status, stderr]).toEqual([2, expect.stringContaining('Run the command as "helm-fixup …"')]);
});

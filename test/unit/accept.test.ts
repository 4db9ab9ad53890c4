import { expect, it } from 'vitest';
import { failed, ok } from '../support/exec.ts';
import { fixup, reported } from '../support/in-process.ts';
import { deployment, stream } from '../support/objects.ts';

const broken = (name: string) => deployment({ name, namespace: 'shop', annotations: { [`${name}-by`]: '$(USER)' } });
const INPUT = stream(broken('web'), broken('db'));
const STRICT = ['-nshop', '--strict'];

it.for(['strip-annotations', '*', 'strip-annotations=Deployment/*', 'strip-annotations=deployment.apps/*'])(
  '--accept %s',
  async (text) => {
    const { status, stderr, warnings } = await reported([...STRICT, `--accept=${text}`], INPUT);
    expect([status, stderr]).toEqual([
      0,
      expect.stringMatching(/^helm-fixup: \d+ changes?, 2 warnings \(2 accepted\)\n$/),
    ]);
    expect(warnings.map(({ accepted }) => accepted)).toEqual([true, true]);
  },
);

it('lists the other warnings, and --strict names the flag that would accept them', async () => {
  const stderr = await failed(fixup([...STRICT, '--accept=strip-annotations=*/web', '--accept=guard'], INPUT));
  expect(stderr).toMatch(/shop\/db.*\[strip-annotations\]\n.*1 warning under --strict.*--accept strip-annotations/);
  expect(stderr).not.toContain('shop/web');
});

it('check neither lists an accepted warning nor fails on it', async () => {
  const { stdout } = await ok(fixup(['check', ...STRICT, '--fail-on=warning', '--accept=strip-annotations'], INPUT));
  expect(stdout).not.toMatch(/^ +warning/m);
});

it('repairs of one kind take one line', async () => {
  const { stderr } = await ok(fixup(['-nshop'], INPUT));
  expect(stderr.split('\n')[0]).toMatch(
    /repaired: .*2 times; at metadata.annotations.web-by, metadata.annotations.db-by; in Deployment shop\/web, Dep/,
  );
});

it.for([
  ['confrom', 'Did you mean conform?'],
  ['Deployment/web', 'FIX is the name in brackets'],
  ['strip-annotations=web', 'FIX=KIND/NAME'],
])('refuses --accept %s', async ([text, message]) => {
  expect(await fixup([`--accept=${text}`])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

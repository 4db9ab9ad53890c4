// The API server's word on the fixtures whose point is that it would refuse something.
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { ok, wordsOf } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { useCluster } from '../support/sandbox.ts';

const cluster = useCluster('helm3');

it.for([
  'strip-annotations/quotes-a-numeric-namespace',
  'strip-annotations/quotes-in-every-selector',
  'upgrade-apis/admission-policy-and-alpha-cron-job',
  'upgrade-apis/empty-values-get-the-old-defaults',
  'upgrade-apis/relocated-fields-keep-comments-and-spelling',
  'upgrade-apis/what-v1-would-refuse',
])('the server refuses the input of %s, and takes the output', async (name) => {
  const { user } = cluster;
  const [, args, input] = textOf(ROOT, `test/fixtures/${name}.txt`).split(/^== \w+.*\n/m);
  if (!(await user.live('namespace/shop'))) await user.kubectl(['create', 'namespace', 'shop']);
  expect((await user.run('kubectl', ['create', '--dry-run=server', '-f', '-'], { input })).status).toBe(1);
  await user.kubectl(['apply', '--server-side', '-f', '-'], (await ok(fixup(wordsOf(args), input))).stdout);
});

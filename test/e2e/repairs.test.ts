// Kubernetes' word on the repairs whose point is that it would refuse or lose something.
import { expect, it } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { KUBERNETES_MINOR } from '../../scripts/support/tools.ts';
import { ok, wordsOf } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';
import { kubectlReads } from '../support/kubectl-reading.ts';
import { configMap, stream } from '../support/objects.ts';
import { useCluster } from '../support/sandbox.ts';

const cluster = useCluster('helm3');

it.for([
  'strip-annotations/quotes-a-numeric-namespace',
  'strip-annotations/quotes-in-every-selector',
  'upgrade-apis/admission-policy-and-alpha-cron-job',
  'upgrade-apis/empty-values-get-the-old-defaults',
  'upgrade-apis/relocated-fields-keep-comments-and-spelling',
  'upgrade-apis/what-v1-would-refuse',
])('the server refuses the input of %s, and takes the output', async (name, { skip }) => {
  skip(
    KUBERNETES_MINOR < 30 && /admission-policy|what-v1/.test(name),
    'admission policies and zero shares came with 1.30',
  );
  const { user } = cluster;
  const [, args, input] = textOf(ROOT, `test/fixtures/${name}.txt`).split(/^== \w+.*\n/m);
  if (!(await user.live('namespace/shop'))) await user.kubectl(['create', 'namespace', 'shop']);
  expect((await user.run('kubectl', ['create', '--dry-run=server', '-f', '-'], { input })).status).toBe(1);
  await user.kubectl(['apply', '--server-side', '-f', '-'], (await ok(fixup(wordsOf(args), input))).stdout);
});

it('every object of a stream with lone CRs is repaired, and reaches kubectl', async () => {
  const input = stream(...['a', 'b', 'c'].map((name) => configMap(name))).replaceAll('\n', '\r');
  const { stdout, stderr } = await ok(fixup(['-n', 'shop'], input));
  expect(stderr).toBe('helm-fixup: 3 changes, 0 warnings\n');
  const ids = (await kubectlReads(stdout)).map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  expect(ids).toEqual(['shop/a', 'shop/b', 'shop/c']);
});

// --upgrade-apis on every Helm 3 capture that needs it, against the API server and against kubectl-convert.
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tool } from '../../scripts/support/tools.ts';
import { ok } from '../support/exec.ts';
import { fixup, reported } from '../support/in-process.ts';
import { differences, jsonObjects, type Difference } from '../support/kubectl-reading.ts';
import { useCluster } from '../support/sandbox.ts';
import { CAPTURES } from './captures.ts';

const PLAIN = ['-n', 'team-a'];
const DRY_RUN = ['create', '--dry-run=server', '--validate=false', '-f', '-', '-o', 'json'];

const old: { name: string; plain: string }[] = [];
for (const { name, read } of CAPTURES.filter((each) => !each.name.includes('.helm4.'))) {
  const { stdout, warnings } = await reported(PLAIN, read());
  if (warnings.some(({ fix }) => fix === 'upgrade-apis')) old.push({ name, plain: stdout });
}

/** What the server makes up anew for each request. */
const isGenerated = ({ path }: Difference) =>
  /uid|creationTimestamp|clusterIP|nodePort|healthCheckNodePort/.test(path.join('/'));

describe.runIf(old.length > 0)('--upgrade-apis', () => {
  const cluster = useCluster('helm3');

  it('brings at least 85% of them past the API server, with the results of kubectl-convert', async () => {
    const { user } = cluster;
    await user.kubectl(['create', 'namespace', 'team-a']);
    const causes: string[] = [];
    const disagreements: string[] = [];
    let compared = 0;
    for (const { name, plain } of old) {
      const { stdout } = await ok(fixup([...PLAIN, '--upgrade-apis'], plain));
      expect((await fixup(['check', ...PLAIN, '--upgrade-apis'], stdout)).status, name).toBe(0);
      const [ours, converted] = await Promise.all([
        user.run('kubectl', DRY_RUN, { input: stdout }),
        user.run(join(dirname(tool('kubectl')), 'kubectl-convert'), ['-f', '-'], { input: plain }),
      ]);
      if (ours.status !== 0)
        causes.push(
          `${name}: ${
            ours.stderr
              .replace(/^Warning.*\n/gm, '')
              .slice(0, 260)
              .split('\n')[0]
          }`,
        );
      const theirs = jsonObjects((await user.run('kubectl', DRY_RUN, { input: converted.stdout })).stdout);
      for (const object of jsonObjects(ours.stdout)) {
        const twin = theirs.find(
          ({ apiVersion, kind, metadata }) =>
            apiVersion === object.apiVersion &&
            kind === object.kind &&
            metadata.name === object.metadata.name &&
            metadata.namespace === object.metadata.namespace,
        );
        if (!twin) continue;
        compared++;
        const unexplained = differences(twin, object).filter((each) => !isGenerated(each));
        disagreements.push(
          ...unexplained.map(
            ({ path, before, after }) =>
              `${object.kind} ${path.join('.')}: ${JSON.stringify(before)} -> ${JSON.stringify(after)} (${name})`,
          ),
        );
      }
    }
    console.log(
      `${old.length - causes.length} of ${old.length} pass; ${compared} objects compared with kubectl-convert\n${causes.join('\n')}`,
    );
    expect(disagreements).toEqual([]);
    expect(causes.length / old.length).toBeLessThanOrEqual(0.15);
  });
});

// --upgrade-apis on every Helm 3 capture that needs it, against the API server and against kubectl-convert.
// The server says which captures need it. What we say of them plays no part in the choice.
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { groupBy, isEqual, once, uniq } from 'lodash-es';
import { beforeAll, describe, expect, it } from 'vitest';
import { tool } from '../../scripts/support/tools.ts';
import { batchReads } from '../support/batched-reading.ts';
import { ok } from '../support/exec.ts';
import { fixup, reported } from '../support/in-process.ts';
import { differences, isGenerated, jsonObjects } from '../support/kubectl-reading.ts';
import { dryRunCreate } from '../support/live-objects.ts';
import { useCluster } from '../support/sandbox.ts';
import { CAPTURES } from './captures.ts';

const PLAIN = ['-n', 'team-a'];
const HELM_3 = CAPTURES.filter(({ name }) => name.endsWith('.helm3.yaml'));
/** The groups that Kubernetes has dropped whole. */
const FORMER_GROUPS = ['extensions'];
const UNKNOWN_TO_CONVERT = /^(?:apiextensions|apiregistration)\./;

const idOf = ({ kind, metadata }: any) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;

describe.runIf(HELM_3.length > 0)('--upgrade-apis', () => {
  const cluster = useCluster('helm3');
  let isRemoved: (apiVersion: string) => boolean;

  beforeAll(async () => {
    const { groups }: any = await json(await cluster.server.request('GET', '/apis'));
    const served = groups.flatMap(({ versions }: any) => versions.map(({ groupVersion }: any) => groupVersion));
    const builtIn = [...FORMER_GROUPS, ...groups.map(({ name }: any) => name)];
    isRemoved = (apiVersion) => builtIn.includes(apiVersion.split('/')[0]) && !served.includes(apiVersion);
  });

  /** Each capture that has a removed API, with its objects before and after. */
  const oldCaptures = once(async () => {
    const found = [];
    for (const { name, read } of HELM_3) {
      const input = read();
      if (!input.match(/(?<=^apiVersion: +["']?)[\w./]+/gm)?.some(isRemoved)) continue;
      const plain = await ok(reported(PLAIN, input));
      const upgraded = (await ok(fixup([...PLAIN, '--upgrade-apis'], plain.stdout))).stdout;
      found.push({ name, plain, upgraded });
    }
    return Promise.all(
      found.map(async (each) => {
        const [before, after] = await Promise.all([each.plain.stdout, each.upgraded].map(batchReads));
        return { ...each, before, after };
      }),
    );
  });

  const namespaces = once(async () => {
    const objects = (await oldCaptures()).flatMap(({ after }) => after);
    for (const name of uniq(objects.flatMap(({ metadata }) => metadata.namespace ?? []))) {
      (await cluster.server.request('POST', '/api/v1/namespaces', { metadata: { name } })).resume();
    }
  });

  it('is offered for each, leaves no removed API and nothing for a second run, and changes no other object', async () => {
    const old = await oldCaptures();
    expect(old.length).toBeGreaterThan(0);
    for (const { name, plain, upgraded, before, after } of old) {
      expect
        .soft(
          plain.warnings.map(({ fix }) => fix),
          name,
        )
        .toContain('upgrade-apis');
      expect.soft(after.map(({ apiVersion }) => apiVersion).filter(isRemoved), name).toEqual([]);
      expect.soft((await fixup(['check', ...PLAIN, '--upgrade-apis'], upgraded)).status, name).toBe(0);
      const changed = before.filter(
        (each) => !isRemoved(each.apiVersion) && !after.some((twin) => isEqual(each, twin)),
      );
      expect.soft(changed.map(idOf), name).toEqual([]);
    }
  });

  it('gives objects that the API server takes, and brings at least 85% of the captures past it whole', async () => {
    await namespaces();
    const old = await oldCaptures();
    const converted = { taken: 0, refused: [] as string[] };
    const stopped = new Set<string>();
    for (const { name, before, after } of old) {
      for (const object of after) {
        const { refusal } = await dryRunCreate(cluster.server, object);
        if (refusal) stopped.add(name);
        if (before.some((twin) => isEqual(object, twin))) continue;
        if (refusal) converted.refused.push(`${name}: ${idOf(object)}: ${refusal}`);
        else converted.taken++;
      }
    }
    console.log(
      `${old.length - stopped.size} of ${old.length} old captures pass whole, with ${converted.taken} converted objects`,
    );
    expect(converted.refused).toEqual([]);
    expect(converted.taken).toBeGreaterThan(0);
    expect(stopped.size / old.length).toBeLessThanOrEqual(0.15);
  });

  it('gives what kubectl-convert gives, as the server would store both', async () => {
    await namespaces();
    const pairs = (await oldCaptures()).flatMap(({ name, before, after }) =>
      before.flatMap((old) => {
        const ours =
          isRemoved(old.apiVersion) &&
          !UNKNOWN_TO_CONVERT.test(old.apiVersion) &&
          after.find((each) => idOf(each) === idOf(old));
        return ours ? [{ name, old, ours }] : [];
      }),
    );
    const disagreements: string[] = [];
    let compared = 0;
    for (const [kind, batch] of Object.entries(
      groupBy(pairs, ({ old, ours }) => `${old.apiVersion} ${old.kind} ${ours.apiVersion}`),
    )) {
      const converter = join(dirname(tool('kubectl')), 'kubectl-convert');
      const args = ['-f', '-', '-o', 'json', '--output-version', batch[0].ours.apiVersion];
      const input = batch.map(({ old }) => JSON.stringify(old)).join('\n');
      const converted = jsonObjects((await ok(cluster.user.run(converter, args, { input }))).stdout);
      expect(converted.map(idOf)).toEqual(batch.map(({ old }) => idOf(old)));
      for (const [index, { name, ours }] of batch.entries()) {
        const [theirs, mine] = await Promise.all(
          [converted[index], ours].map((each) => dryRunCreate(cluster.server, each)),
        );
        // It leaves out some fields that the new version requires, such as a webhook's sideEffects.
        if (theirs.refusal) continue;
        compared++;
        for (const { path, before, after } of differences(theirs.stored, mine.stored).filter(
          (each) => !isGenerated(each),
        )) {
          disagreements.push(
            `${kind} ${path.join('.')}: ${JSON.stringify(before)} -> ${JSON.stringify(after)} (${name})`,
          );
        }
      }
    }
    console.log(`${compared} of ${pairs.length} converted objects were compared with kubectl-convert`);
    expect(disagreements).toEqual([]);
    expect(compared).toBeGreaterThan(0.9 * pairs.length);
  });
});

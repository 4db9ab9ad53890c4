// --conform on the captures, with the API server as the judge. CONFORM_EVERY=1 sends all of them to it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isEqual, omit, uniq } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { batchReads } from '../support/batched-reading.ts';
import { ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { differences, isGenerated, jsonObjects } from '../support/kubectl-reading.ts';
import { stream } from '../support/objects.ts';
import { useCluster, type Sandbox } from '../support/sandbox.ts';
import { CAPTURES, CASES, readableCaptures, replay } from './captures.ts';

const EVERY = Number(process.env.CONFORM_EVERY ?? 15);
const PLAIN = ['-n', 'team-a', '--upgrade-apis'];
const SERVER_SIDE = ['apply', '--server-side', '--force-conflicts'];
const LENIENT = ['create', '--dry-run=server', '--validate=false'];
const NOT_SERVED = /no matches for kind|ensure CRDs are installed first/;
/** Captures that server-side apply refuses as they are. */
const KNOWN_FAULTY = [
  'incubator-cassandra-operator',
  'stable-cloudserver',
  'stable-couchbase-operator',
  'stable-graylog',
  'stable-mercure',
  'stable-mongodb-replicaset',
  'stable-pomerium',
  'stable-prometheus-couchdb-exporter',
].map((chart) => `${chart}.helm3.yaml`);

const runs: { name: string; plain: string; conformed: string; warnings: any[] }[] = [];
for (const { name, read } of readableCaptures()) {
  const { stdout, warnings } = await ok(reported([...PLAIN, '--conform'], read()));
  const plain = (await fixup(PLAIN, read())).stdout;
  runs.push({
    name,
    plain,
    conformed: stdout,
    warnings: warnings.filter(({ fix }) => /^(?:conform|drop-repeated-objects)$/.test(fix)),
  });
}
const faulty = runs.filter(({ warnings }) => warnings.length > 0);

/** Not a List, which kubectl would validate itself. */
const list = (objects: unknown[]) => stream(...objects.map((object) => `${JSON.stringify(object)}\n`));
const isCrd = ({ kind }: any) => kind === 'CustomResourceDefinition';
const errorsIn = (stderr: string) => stderr.split('\n').filter((line) => line && !line.startsWith('Warning'));
const idOf = ({ kind, metadata }: any) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;

async function dryRun(user: Sandbox, verb: string[], objects: unknown[]) {
  if (objects.length === 0) return { stored: [], errors: [] };
  const { stdout, stderr } = await user.run('kubectl', [...verb, '-f', '-', '-o', 'json'], { input: list(objects) });
  return { stored: jsonObjects(stdout), errors: errorsIn(stderr) };
}

type Judgement = Awaited<ReturnType<typeof judgementOf>>;

/** What the server makes of some objects of a capture, without --conform and with it. */
async function judgementOf(user: Sandbox, before: any[], after: any[], isFaulty: boolean) {
  const apply = (objects: any[]) => dryRun(user, [...SERVER_SIDE, '--dry-run=server'], objects);
  const applied = await apply(after);
  const isRefused = applied.errors.some((line) => !NOT_SERVED.test(line));
  const takenBefore = isFaulty || isRefused ? (await dryRun(user, LENIENT, before)).stored : [];
  const takenAfter = isFaulty ? (await dryRun(user, LENIENT, after)).stored : takenBefore;
  const isAmong = (objects: any[]) => (object: any) => objects.some((each) => idOf(each) === idOf(object));
  const wronglyRefused = uniq(
    [...takenBefore, ...takenAfter].filter((object) => !isAmong(applied.stored)(object)).map(idOf),
  );
  const changed = before.filter((object) => !after.some((each) => isEqual(each, object)));
  return {
    applied,
    /** What a lenient create takes, in either form, and server-side apply still refuses. */
    wronglyRefused,
    wasRefused: (await apply(changed)).errors.some((line) => !NOT_SERVED.test(line)),
    pairs: isFaulty ? takenBefore.map((object) => [object, takenAfter.find(isAmong([object]))]) : [],
  };
}

describe.runIf(runs.length > 0)('--conform', () => {
  const cluster = useCluster('helm4');

  it('gives a capture with no fault the bytes that it has without the flag', () => {
    const changed = runs.filter(({ warnings, plain, conformed }) => warnings.length === 0 && plain !== conformed);
    expect(changed.map(({ name }) => name)).toEqual([]);
  });

  it('leaves nothing for a second run', async () => {
    for (const { name, conformed } of faulty) {
      const { stdout, warnings } = await reported([...PLAIN, '--conform'], conformed);
      const repairs = warnings.filter(({ fix, message }) => fix === 'conform' && !/; left (?:it|both)/.test(message));
      expect([stdout === conformed, repairs], name).toEqual([true, []]);
    }
  });

  it("repairs the same by the cluster's schemas as by the bundled ones", async () => {
    for (const { name, conformed } of faulty) {
      const input = CAPTURES.find((capture) => capture.name === name)!.read();
      const args = [...PLAIN, '--conform', '--kube-context=admin', `--kubeconfig=${cluster.server.kubeconfig}`];
      expect((await ok(fixup(args, input))).stdout, name).toBe(conformed);
    }
  });

  it('passes server-side apply wherever a lenient create does, and stores the same', { timeout: 0 }, async () => {
    const { user } = cluster;
    const sent = runs.filter((run, index) => faulty.includes(run) || (index % EVERY === 0 && /kind\b/.test(run.plain)));
    const readings = await Promise.all(
      sent.map(({ plain, conformed }) => Promise.all([plain, conformed].map(batchReads))),
    );
    const namespaces = uniq(readings.flat(2).flatMap(({ metadata }) => metadata.namespace ?? []));
    await user.kubectl(
      ['apply', '-f', '-'],
      list(namespaces.map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }))),
    );

    const outcomes = { passed: 0, withUnserved: 0, refused: [] as string[], cured: [] as string[], compared: 0 };
    for (const [index, { name, warnings }] of sent.entries()) {
      const [before, objects] = readings[index];
      const isFaulty = warnings.length > 0;
      const judged: Judgement[] = [];
      const judge = async (part: (object: any) => boolean) => {
        judged.push(await judgementOf(user, before.filter(part), objects.filter(part), isFaulty));
      };
      await judge(isCrd);
      // Only a CRD whose kind the capture uses has to be live.
      const kinds = new Set(objects.map(({ kind }) => kind));
      const needed = judged[0].applied.stored.filter(({ spec }) => kinds.has(spec.names.kind));
      const live = list(objects.filter((object) => needed.some((crd) => idOf(crd) === idOf(object))));
      if (needed.length > 0) {
        await user.kubectl([...SERVER_SIDE, '-f', '-'], live);
        await user.established(...needed.map(({ metadata }) => metadata.name));
      }
      await judge((object) => !isCrd(object));
      if (needed.length > 0) {
        await user.kubectl(['delete', '-f', '-'], live);
        // Or kubectl would go on taking these kinds for served.
        await user.kubectl(['api-resources']);
      }

      const lists = warnings.filter(({ message }) => /twice/.test(message)).map(({ path }) => path.slice(0, -1).join());
      const pairs = judged.flatMap(({ pairs }) => pairs);
      for (const [old, next] of pairs) {
        const changes = differences(omit(old, 'status'), omit(next, 'status')).filter(
          (each) => !isGenerated(each) && !lists.some((path) => each.path.join().startsWith(path)),
        );
        expect.soft(changes, `${name}: ${idOf(old)}`).toEqual([]);
      }
      expect
        .soft(
          judged.flatMap(({ wronglyRefused }) => wronglyRefused),
          name,
        )
        .toEqual([]);
      outcomes.compared += pairs.length;
      if (judged.some(({ wasRefused }) => wasRefused)) outcomes.cured.push(name);

      const errors = judged.flatMap(({ applied }) => applied.errors);
      const refusals = errors.filter((line) => !NOT_SERVED.test(line));
      if (isFaulty && refusals.length === 0) expect.soft(pairs.length, `${name}: compared`).toBeGreaterThan(0);
      if (refusals.length > 0) outcomes.refused.push(`${name}: ${refusals.slice(0, 2).join(' ').slice(0, 300)}`);
      else if (errors.length > 0) outcomes.withUnserved++;
      else outcomes.passed++;
    }
    console.log(
      [
        `${faulty.length} of ${runs.length} captures have a fault, and the server refuses ${outcomes.cured.length} of those without the flag.`,
        `Of the ${sent.length} sent to it, ${outcomes.passed} pass,`,
        `${outcomes.withUnserved} pass but for kinds that are not served, and ${outcomes.refused.length} are refused under any apply.`,
        `${outcomes.compared} stored objects were compared.`,
        ...outcomes.refused,
      ].join('\n'),
    );
    // Each check above would hold on a server that refuses everything, or serves nothing.
    expect(outcomes.passed).toBeGreaterThanOrEqual(0.8 * sent.length);
    expect(outcomes.refused.length).toBeLessThanOrEqual(0.1 * sent.length);
    // And they would hold if --conform found no fault at all.
    expect(outcomes.cured).toEqual(
      expect.arrayContaining(KNOWN_FAULTY.filter((name) => runs.some((run) => run.name === name))),
    );
  });
});

const cases = CASES.filter(
  ({ folder }) => textOf(folder, 'args').includes('--conform') && existsSync(join(folder, 'want.yaml')),
);

describe.runIf(cases.length > 0)('under Helm 4, the case', () => {
  const cluster = useCluster('helm4');

  it.for(cases)('$name installs and upgrades', async ({ name, folder }) => {
    const { user } = cluster;
    const args = textOf(folder, 'args').trim().split(/\s+/);
    const where = [name, replay(textOf(folder, 'input.yaml')), '-n', args[args.indexOf('--namespace') + 1]];
    await ok(user.fixed(['install', ...where, '--create-namespace'], args));
    await ok(user.fixed(['upgrade', ...where], args));
  });
});

// --conform on the captures, with the API server as the judge. CONFORM_EVERY=1 sends all of them to it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { omit, uniq } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { ok } from '../support/exec.ts';
import { textOf } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { differences, jsonObjects, kubectlReads, type Difference } from '../support/kubectl-reading.ts';
import { stream } from '../support/objects.ts';
import { useCluster, type Sandbox } from '../support/sandbox.ts';
import { CAPTURES, CASES, readableCaptures, replay } from './captures.ts';

const EVERY = Number(process.env.CONFORM_EVERY ?? 15);
const PLAIN = ['-n', 'team-a', '--upgrade-apis'];
const SERVER_SIDE = ['apply', '--server-side', '--force-conflicts'];
const LENIENT = ['create', '--dry-run=server', '--validate=false'];
const NOT_SERVED = /no matches for kind|ensure CRDs are installed first/;

const runs: { name: string; plain: string; conformed: string; warnings: any[] }[] = [];
for (const { name, read } of readableCaptures()) {
  const { stdout, warnings } = await ok(reported([...PLAIN, '--conform'], read()));
  const plain = (await fixup(PLAIN, read())).stdout;
  runs.push({ name, plain, conformed: stdout, warnings: warnings.filter(({ fix }) => fix === 'conform') });
}
const faulty = runs.filter(({ warnings }) => warnings.length > 0);

/** Not a List, which kubectl would validate itself. */
const list = (objects: unknown[]) => stream(...objects.map((object) => `${JSON.stringify(object)}\n`));
const isCrd = ({ kind }: any) => kind === 'CustomResourceDefinition';
const errorsIn = (stderr: string) => stderr.split('\n').filter((line) => line && !line.startsWith('Warning'));
const idOf = ({ kind, metadata }: any) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;

/** What the server makes up anew for each request. */
const isGenerated = ({ path }: Difference) =>
  /uid|creationTimestamp|clusterIP|nodePort|healthCheckNodePort/.test(path.join('/'));

async function dryRun(user: Sandbox, verb: string[], objects: unknown[]) {
  if (objects.length === 0) return { stored: [], errors: [] };
  const { stdout, stderr } = await user.run('kubectl', [...verb, '-f', '-', '-o', 'json'], { input: list(objects) });
  return { stored: jsonObjects(stdout), errors: errorsIn(stderr) };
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
    const outcomes = { passed: 0, withUnserved: 0, refused: [] as string[], compared: 0 };
    const made = new Set(['default', 'kube-system', 'kube-public', 'kube-node-lease']);
    for (const { name, plain, conformed, warnings } of sent) {
      const objects = await kubectlReads(conformed);
      for (const namespace of uniq(objects.map(({ metadata }) => metadata.namespace ?? 'default'))) {
        if (!made.has(namespace)) await user.kubectl(['create', 'namespace', namespace]);
        made.add(namespace);
      }
      const applied = await dryRun(user, [...SERVER_SIDE, '--dry-run=server'], objects.filter(isCrd));
      const before = warnings.length > 0 ? await kubectlReads(plain) : [];
      const stored = (await dryRun(user, LENIENT, before.filter(isCrd))).stored;

      // Only a CRD whose kind the capture uses has to be live.
      const kinds = new Set(objects.map(({ kind }) => kind));
      const needed = applied.stored.filter(({ spec }) => kinds.has(spec.names.kind));
      const live = list(objects.filter((object) => needed.some((crd) => idOf(crd) === idOf(object))));
      if (needed.length > 0) {
        await user.kubectl([...SERVER_SIDE, '-f', '-'], live);
        await user.established(...needed.map(({ metadata }) => metadata.name));
      }
      const others = objects.filter((object) => !isCrd(object));
      const rest = await dryRun(user, [...SERVER_SIDE, '--dry-run=server'], others);
      const errors = [...applied.errors, ...rest.errors];
      const refusals = errors.filter((line) => !NOT_SERVED.test(line));
      const after = warnings.length > 0 || refusals.length > 0 ? (await dryRun(user, LENIENT, objects)).stored : [];
      // What is refused must be refused by a lenient create too.
      const valid = refusals.length > 0 ? objects.filter((object) => after.map(idOf).includes(idOf(object))) : [];
      expect.soft((await dryRun(user, [...SERVER_SIDE, '--dry-run=server'], valid)).errors, name).toEqual([]);

      stored.push(
        ...(
          await dryRun(
            user,
            LENIENT,
            before.filter((object) => !isCrd(object)),
          )
        ).stored,
      );
      const lists = warnings.filter(({ message }) => /twice/.test(message)).map(({ path }) => path.slice(0, -1).join());
      for (const object of stored) {
        const twin = after.find((each) => idOf(each) === idOf(object));
        if (!twin && isCrd(object)) continue;
        const changes = differences(omit(object, 'status'), omit(twin, 'status')).filter(
          (each) => !isGenerated(each) && !lists.some((path) => each.path.join().startsWith(path)),
        );
        expect.soft(changes, `${name}: ${idOf(object)}`).toEqual([]);
        outcomes.compared++;
      }
      if (needed.length > 0) {
        await user.kubectl(['delete', '-f', '-'], live);
        // Or kubectl would go on taking these kinds for served.
        await user.kubectl(['api-resources']);
      }
      if (refusals.length > 0) outcomes.refused.push(`${name}: ${refusals.slice(0, 2).join(' ').slice(0, 300)}`);
      else if (errors.length > 0) outcomes.withUnserved++;
      else outcomes.passed++;
    }
    console.log(
      [
        `${faulty.length} of ${runs.length} captures have a fault. Of the ${sent.length} sent to the server, ${outcomes.passed} pass,`,
        `${outcomes.withUnserved} pass but for kinds that are not served, and ${outcomes.refused.length} are refused under any apply.`,
        `${outcomes.compared} stored objects were compared.`,
        ...outcomes.refused,
      ].join('\n'),
    );
    expect(outcomes.passed).toBeGreaterThan(0);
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

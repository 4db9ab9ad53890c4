// A mirror and a company's policy file on every capture. The API server judges the pods.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { batchReads } from '../support/batched-reading.ts';
import { ok } from '../support/exec.ts';
import { example } from '../support/files.ts';
import { fixup, reported } from '../support/in-process.ts';
import { admit, isViolation, isWorkload, pasted, podOf, WARN_RESTRICTED, wordFor } from '../support/pod-admission.ts';
import { useCluster } from '../support/sandbox.ts';
import { CAPTURES } from './captures.ts';

const PLAIN = ['-n', 'team-a'];
const MIRROR = 'zq-mirror.example';
const POLICY = ['--config', example('policy.yaml')];
/** Without these, the server would not take the old charts' workloads at all. */
const REPAIRS = [...PLAIN, '--upgrade-apis', '--crds', 'omit'];

const documentsOf = (text: string) => text.split(/^---.*\n/m);
const schemasOf = (text: string) => documentsOf(text).filter((each) => /^kind: CustomResourceDefinition/m.test(each));
const urlsOf = (text: string) => text.match(/:\/\/[^\s"']*/g);
const linesOf = (text: string) => text.split('\n').filter(Boolean);

async function workloadsOf(text: string) {
  const documents = documentsOf(text).filter((each) => each.includes('containers'));
  return documents.length === 0 ? [] : (await batchReads(documents.join('---\n'))).filter(isWorkload);
}

describe.runIf(CAPTURES.length > 0)('--registry', () => {
  const totals = { inContainers: 0, elsewhere: 0, warnings: 0 };
  afterAll(() => {
    console.log(`--registry: ${JSON.stringify(totals)}`);
    expect(totals.inContainers).toBeGreaterThan(0);
  });

  it.for(CAPTURES)('$name', async ({ read }, { skip }) => {
    const plain = await fixup(PLAIN, read());
    skip(plain.status !== 0, 'refused with no option too');
    const args = [...PLAIN, '--registry', `${MIRROR}/{registry}`];
    const { stdout, changes, warnings } = await ok(reported(args, plain.stdout));
    const pairs = linesOf((await ok(fixup(['images', ...args], plain.stdout))).stdout).map((line) => line.split(' '));
    const listed = linesOf((await ok(fixup(['images', ...PLAIN], stdout))).stdout);
    expect(listed.filter((image) => !image.startsWith(`${MIRROR}/`))).toEqual([]);
    expect(listed).toEqual(pairs.map(([, to]) => to).sort());
    expect(urlsOf(stdout)).toEqual(urlsOf(plain.stdout));
    expect(schemasOf(stdout).join() === schemasOf(plain.stdout).join(), 'the CRDs stay').toBe(true);
    const [before, after] = [plain.stdout, stdout].map((text) => text.split('\n'));
    expect(after.filter((line, index) => line !== before[index] && !line.includes(MIRROR))).toEqual([]);
    expect((await fixup(args, stdout)).stdout === stdout, 'a second run changes nothing').toBe(true);

    const inContainers = changes.filter(({ path }) => /ontainers,\d+,image$/.test(path.join())).length;
    totals.inContainers += inContainers;
    totals.elsewhere += changes.length - inContainers;
    totals.warnings += warnings.filter(({ fix }) => fix === 'replace-images').length;
  });
});

describe.runIf(CAPTURES.length > 0)('examples/policy.yaml', () => {
  const cluster = useCluster('helm3');
  const totals = { workloads: 0, invalidBefore: 0, admitted: 0, warnedOf: 0, unknownUser: 0, patches: 0 };
  const judge = (object: any) => admit(cluster.server, 'strict', object);

  beforeAll(async () => {
    await cluster.user.kubectl(['create', 'namespace', 'strict']);
    await cluster.user.kubectl(['label', 'namespace', 'strict', WARN_RESTRICTED]);
  });
  afterAll(() => {
    console.log(`examples/policy.yaml: ${JSON.stringify(totals)}`);
    // A server that refused every workload, or a policy that only warned, would pass each test below.
    expect(totals.admitted).toBeGreaterThan(0.75 * totals.workloads);
  });

  it.concurrent.for(CAPTURES)('$name', async ({ read }, { skip }) => {
    const input = read();
    const plain = await fixup(REPAIRS, input);
    skip(plain.status !== 0 && (await fixup(PLAIN, input)).status !== 0, 'refused with no option too');
    const args = [...REPAIRS, ...POLICY];
    const { stdout, warnings: all } = await ok(reported(args, input));
    const warnings = all.filter(({ fix }) => fix === 'set-pod-security');
    expect((await fixup(args, stdout)).stdout === stdout, 'a second run changes nothing').toBe(true);

    const invalid = new Set<number>();
    for (const [index, object] of (await workloadsOf(stdout)).entries()) {
      const { kind, metadata } = object;
      const { refusal, violations } = await judge(object);
      totals.workloads++;
      if (refusal) {
        expect((await judge((await workloadsOf(plain.stdout))[index])).refusal, refusal).toBeDefined();
        invalid.add(index);
        continue;
      }
      const { spec, metadata: podMetadata } = podOf(object);
      expect([metadata, podMetadata].map(({ labels }) => labels['example.com/team'])).toEqual(['platform', 'platform']);
      expect(spec.imagePullSecrets).toContainEqual({ name: 'mirror-login' });
      expect(spec.tolerations).toContainEqual({ key: 'example.com/pool', value: 'shared', effect: 'NoSchedule' });
      for (const { image } of [...spec.containers, ...(spec.initContainers ?? [])])
        expect(image).toMatch(/^mirror\.example\.com\/|^auto$/);

      const own = warnings.filter(({ object: id }) => id.kind === kind && id.name === metadata.name);
      const said = own.filter(isViolation).map(({ message }) => message);
      for (const check of violations) expect(said.join('\n'), `${kind} ${metadata.name}`).toContain(wordFor(check));
      if (violations.length === 0) expect(said).toEqual([]);
      totals[violations.length === 0 ? 'admitted' : 'warnedOf']++;
      totals.unknownUser += Number(own.length > said.length);
    }
    totals.invalidBefore += invalid.size;

    // A patch can clear the way for runAsNonRoot, which then wants a user: hence two rounds.
    const patches = await pasted(warnings);
    if (patches.length === 0) return;
    const remaining = async () => {
      const result = await ok(reported([...args, ...patches], input));
      return { ...result, warnings: result.warnings.filter(({ fix }) => fix === 'set-pod-security') };
    };
    const first = await remaining();
    expect(first.warnings.filter(isViolation)).toEqual([]);
    patches.push(...(await pasted(first.warnings)));
    const second = first.warnings.length > 0 ? await remaining() : first;
    expect(second.warnings).toEqual([]);
    totals.patches += patches.length / 2;
    for (const [index, object] of (await workloadsOf(second.stdout)).entries()) {
      if (!invalid.has(index)) expect(await judge(object)).toEqual({ refusal: undefined, violations: [] });
    }
  });
});

// What ten times the work costs.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { sampleObjects } from '../support/sample-manifests.ts';
import { OURS, repeat } from './inputs.ts';
import { file, interleave, print } from './measure.ts';

interface Work {
  readonly input: string;
  readonly patches?: string;
}

function tenfold(name: string, workOf: (times: number) => Work): void {
  const jobs = [1, 10].map((times) => {
    const { input, patches } = workOf(times);
    const flags = patches === undefined ? [] : ['--patch-file', file(`patches-${times}.yaml`, patches)];
    return { command: [...OURS, '--report=report.json', ...flags], input: file(`scale-${times}.yaml`, input) };
  });
  const [once, tenTimes] = interleave(() => jobs);
  console.log(`${name}, with a report`);
  print('once', once);
  print('ten times', tenTimes, { once });
}

function patchOf(index: number): string {
  return `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: item-${index}\ndata:\n  added: value\n`;
}

/** A webhook with a rule for each kind, and an object of each. */
function guardedKinds(amount: number): string {
  const rule = (index: number): string =>
    `      - {apiGroups: [group${index}.example], apiVersions: [v1], operations: [CREATE], resources: [things]}\n`;
  return `apiVersion: v1
kind: Service
metadata: {name: hook}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hook}
webhooks:
  - name: hook.sample.example
    clientConfig:
      service: {name: hook, namespace: team-a}
    rules:
${repeat(amount, rule)}${repeat(amount, (index) => `---\napiVersion: group${index}.example/v1\nkind: Thing\nmetadata: {name: one}\n`)}`;
}

export function scale(chart: string): void {
  tenfold(basename(chart), (times) => ({ input: `${readFileSync(chart, 'utf8')}\n---\n`.repeat(times) }));
  tenfold('2,000 small objects', (times) => ({ input: sampleObjects(2000 * times) }));
  tenfold('2,000 small objects and one patch for all', (times) => ({
    input: sampleObjects(2000 * times),
    patches: '{target: {kind: ConfigMap}, patch: {data: {added: value}}}',
  }));
  tenfold('1,000 small objects and a patch for each', (times) => ({
    input: sampleObjects(1000 * times),
    patches: repeat(1000 * times, patchOf),
  }));
  tenfold('800 webhook rules and 800 custom resources', (times) => ({ input: guardedKinds(800 * times) }));
}

// `helm-fixup install`, `upgrade` and `diff` beside plain Helm, on a real API server.
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { ApiServer } from '../support/api-server.ts';
import { BINARY } from '../support/paths.ts';
import { tool } from '../support/tools.ts';
import { repeat } from './inputs.ts';
import { file, interleave, lastErrors, measure, print, type Job } from './measure.ts';

/** Three objects. `name` and `tag` are template text. */
export function application(name: string, tag: string): string {
  return `---
apiVersion: v1
kind: ServiceAccount
metadata: {name: ${name}}
---
apiVersion: v1
kind: Service
metadata: {name: ${name}}
spec: {clusterIP: None, selector: {app: ${name}}, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec: {containers: [{name: web, image: "registry.example/web:${tag}"}]}
`;
}

export function chartOf(name: string, templates: string): string {
  file(`${name}/templates/all.yaml`, templates);
  return dirname(file(`${name}/Chart.yaml`, `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`));
}

type Bench = (helm: 'helm3' | 'helm4', jobOf: (...command: string[]) => Job) => void;

export async function underEachHelm(bench: Bench): Promise<void> {
  const server = await ApiServer.start();
  try {
    for (const helm of ['helm3', 'helm4'] as const) {
      const env = { KUBECONFIG: server.kubeconfig, HELM_BIN: tool(helm) };
      bench(helm, (...command) => ({ command, input: devNull, env, byTheClock: true }));
    }
  } finally {
    await server.stop();
  }
}

export function install(): Promise<void> {
  const chart = chartOf('three', application('{{ .Release.Name }}', '1'));
  return underEachHelm((name, jobOf) => {
    const [helm, ours] = interleave((round) => [
      jobOf(tool(name), 'install', `${name}-plain-${round}`, chart),
      jobOf(BINARY, 'install', `${name}-ours-${round}`, chart),
    ]);
    console.log(`An install of 3 objects under ${name}, by the clock`);
    print('helm-fixup install', ours, { helm });
    print('helm install', helm);
  });
}

export function upgrade(): Promise<void> {
  const templates = repeat(20, (index) =>
    application(`{{ .Release.Name }}-${index}`, index === 0 ? '{{ .Values.tag }}' : '1'),
  );
  const chart = chartOf('sixty', templates);
  return underEachHelm((name, jobOf) => {
    const plain = (verb: string, tag: number): Job =>
      jobOf(tool(name), verb, `${name}-plain`, chart, `--set=tag=${tag}`);
    const fixup = (verbs: string[], tag: number): Job =>
      jobOf(BINARY, ...verbs, `${name}-ours`, chart, `--set=tag=${tag}`);
    for (const job of [plain('install', 0), fixup(['install'], 0)])
      if (measure(job).status !== 0) throw new Error(`The first install failed: ${lastErrors()}`);
    const [helm, diff, ours] = interleave((round) => [
      plain('upgrade', round + 1),
      fixup(['diff', 'upgrade'], round + 1),
      fixup(['upgrade'], round + 1),
    ]);
    console.log(`An upgrade of one image in 60 objects under ${name}, by the clock`);
    print('helm-fixup upgrade', ours, { helm });
    print('helm-fixup diff upgrade', diff, { helm });
    print('helm upgrade', helm);
  });
}

// `helm-fixup install`, `upgrade` and `diff` beside plain Helm, on a real API server.
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { ApiServer } from '../support/api-server.ts';
import { BINARY } from '../support/paths.ts';
import { tool } from '../support/tools.ts';
import { repeat } from './inputs.ts';
import { file, interleave, lastErrors, measure, print, WORK, type Job } from './measure.ts';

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
      const HELM_PLUGINS = join(WORK, `${helm}-plugins`);
      const env = { KUBECONFIG: server.kubeconfig, HELM_BIN: tool(helm), HELM_PLUGINS };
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
    const postRenderer = `--post-renderer=${name === 'helm3' ? BINARY : 'helm-fixup'}`;
    const filtered = (verb: string, tag: number): Job =>
      jobOf(tool(name), verb, `${name}-filter`, chart, `--set=tag=${tag}`, postRenderer);
    prepare(jobOf(BINARY, 'install-plugin'), plain('install', 0), fixup(['install'], 0), filtered('install', 0));
    const [helm, diff, ours, filter] = interleave((round) => [
      plain('upgrade', round + 1),
      fixup(['diff', 'upgrade'], round + 1),
      fixup(['upgrade'], round + 1),
      filtered('upgrade', round + 1),
    ]);
    console.log(`An upgrade of one image in 60 objects under ${name}, by the clock`);
    print('helm-fixup upgrade', ours, { helm });
    print('helm upgrade --post-renderer', filter, { helm });
    print('helm-fixup diff upgrade', diff, { helm });
    print('helm upgrade', helm);
  });
}

/** The values change, so each hash is compared with its password. */
export function htpasswd(): Promise<void> {
  const secret = (index: number): string => `---
{{ $password := randAlphaNum 16 }}
apiVersion: v1
kind: Secret
metadata: {name: "{{ .Release.Name }}-${index}"}
stringData: {password: "{{ $password }}", auth: "{{ htpasswd "admin" $password }}"}
`;
  return underEachHelm((name, jobOf) => {
    for (const count of [10, 100]) {
      const chart = chartOf(`hashes${count}`, repeat(count, secret));
      const jobsOf = (verb: string, round: number): Job[] =>
        [tool(name), BINARY].map((program, index) =>
          jobOf(program, verb, `${name}-${count}-${index}`, chart, `--set=round=${round}`),
        );
      prepare(...jobsOf('install', 0));
      // Each takes seconds, so one run of each will do.
      const [helm, ours] = jobsOf('upgrade', 1).map(measure);
      if (ours?.status !== 0) throw new Error(`The upgrade failed: ${lastErrors()}`);
      console.log(`An upgrade of ${count} Secrets with a password and its htpasswd under ${name}, by the clock`);
      print('helm-fixup upgrade', ours, { helm });
      print('helm upgrade', helm);
    }
  });
}

function prepare(...jobs: readonly Job[]): void {
  for (const job of jobs) if (measure(job).status !== 0) throw new Error(`The set-up failed: ${lastErrors()}`);
}

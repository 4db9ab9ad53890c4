// A small chart through `helm-fixup install`, beside plain Helm, on a real API server.
import { devNull } from 'node:os';
import { dirname } from 'node:path';
import { ApiServer } from '../support/api-server.ts';
import { BINARY } from '../support/paths.ts';
import { tool } from '../support/tools.ts';
import { file, interleave, print, type Job } from './measure.ts';

const TEMPLATES = `apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ .Release.Name }}}
---
apiVersion: v1
kind: Service
metadata: {name: {{ .Release.Name }}}
spec: {selector: {app: {{ .Release.Name }}}, ports: [{port: 80}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec: {containers: [{name: web, image: registry.example/web}]}
`;

export async function install(): Promise<void> {
  const chart = dirname(file('chart/Chart.yaml', 'apiVersion: v2\nname: small\nversion: 1.0.0\n'));
  file('chart/templates/all.yaml', TEMPLATES);
  const server = await ApiServer.start();
  try {
    for (const name of ['helm3', 'helm4'] as const) {
      const env = { KUBECONFIG: server.kubeconfig, HELM_BIN: tool(name) };
      const jobOf = (program: string, release: string): Job => {
        return { command: [program, 'install', release, chart], input: devNull, env, byTheClock: true };
      };
      const [helm, ours] = interleave((round) => [
        jobOf(tool(name), `${name}-plain-${round}`),
        jobOf(BINARY, `${name}-ours-${round}`),
      ]);
      console.log(`A small install under ${name}, by the clock`);
      print('helm-fixup install', ours, { helm });
      print('helm install', helm);
    }
  } finally {
    await server.stop();
  }
}

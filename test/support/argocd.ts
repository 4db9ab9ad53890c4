import { join } from 'node:path';
import { parse } from 'yaml';
import { example, folderWith, textOf } from './files.ts';
import type { Sandbox } from './sandbox.ts';

export interface App {
  repository: string;
  path?: string;
  /** Where `repository` is only a subtree, the path in the whole. */
  sourcePath?: string;
  name?: string;
  namespace?: string;
  parameters?: object[];
  /** What the sidecar's operator adds to the command, and to its environment. */
  sidecarArgs?: string[];
  env?: NodeJS.ProcessEnv;
}

export const CHART = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';
/** A template that shows what Helm was given. */
const TELL = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  told: {{ list .Release.Namespace .Capabilities.KubeVersion.Minor (.Capabilities.APIVersions.Has "queue.example/v1") .Values | toJson | quote }}
`;

/** As many charts have it. Under Argo CD `lookup` finds nothing, so each render draws anew. */
export const DRAWN_PASSWORD = `{{- $live := (lookup "v1" "Secret" .Release.Namespace "login").data | default dict }}
{{- $password := get $live "password" | default (randAlphaNum 20 | b64enc) }}
apiVersion: v1
kind: Secret
metadata:
  name: login
data:
  password: {{ $password }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web, chart: "{{ .Chart.Version }}"}
  template:
    metadata:
      labels: {app: web, chart: "{{ .Chart.Version }}"}
      annotations: {checksum/login: {{ sha256sum $password | quote }} }
    spec:
      containers:
        - name: web
          image: web:{{ .Chart.Version }}
          envFrom: [{secretRef: {name: login}}]
          env: [{name: NODE_ID, value: {{ randAlphaNum 16 | quote }} }]
`;

export const args = (...array: string[]) => ({ name: 'args', array });
export const dependingOn = (repository: string) =>
  `${CHART}dependencies:\n- {name: test, version: 1.0.0, repository: "${repository}"}\n`;

/** A repository with a chart in apps/web, and beside the repository a file that is none of its business. */
export function repositoryWith(files: Record<string, string> = {}) {
  const outer = folderWith({
    'secret.yaml': 'stolen: sidecar-secret\n',
    'outside/Chart.yaml': 'apiVersion: v2\nname: test\nversion: 1.0.0\n',
  });
  const repository = folderWith(
    { 'apps/web/Chart.yaml': CHART, 'apps/web/templates/tell.yaml': TELL, ...files },
    join(outer, 'repo'),
  );
  return { repository, path: 'apps/web', outer };
}

/** Runs the command of examples/argocd/plugin.yaml in the folder and the environment that Argo CD documents. */
export function generate(
  sidecar: Sandbox,
  { repository, path = '.', sourcePath = path, name = 'app', namespace = 'shop', parameters, ...added }: App,
) {
  const [program, ...args] = parse(textOf(example('argocd/plugin.yaml'))).spec.generate.command;
  const env = {
    ARGOCD_APP_NAME: name,
    ARGOCD_APP_NAMESPACE: namespace,
    ARGOCD_APP_REVISION: 'abc123',
    ARGOCD_APP_SOURCE_PATH: sourcePath,
    ARGOCD_APP_PARAMETERS: JSON.stringify(parameters ?? null),
    KUBE_VERSION: '1.34.3',
    KUBE_API_VERSIONS: 'v1,apps/v1,apps/v1/Deployment,queue.example/v1',
    ...added.env,
  };
  return sidecar.run(program, [...args, ...(added.sidecarArgs ?? [])], { cwd: join(repository, path), env });
}

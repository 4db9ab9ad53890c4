// tsx scripts/survey.ts helm|helm-fixup FOLDER RESULTS [NAME...]: how upgrades of real charts end, under Helm 4.
// Each subfolder of FOLDER holds the charts `before` and `after`, and may hold a `values.yaml` for both. Plain Helm
// installs `before`. RESULTS gets a line of JSON for each pair, and a pair that it has already is not run again.
import { execFile } from 'node:child_process';
import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { countBy, isEqual, partition } from 'lodash-es';
import { parseAllDocuments } from 'yaml';
import { LiveCluster } from './support/live-cluster.ts';
import { isolatedEnv, PROGRAM } from './support/paths.ts';
import { isPrivateNetwork, runInPrivateNetwork } from './support/private-network.ts';
import { tool } from './support/tools.ts';

type Outcome =
  | 'not installed'
  | 'upgraded'
  | 'got a new password'
  | 'refused with nothing changed'
  | 'failed before any write'
  | 'failed half applied';

interface Result {
  name: string;
  outcome: Outcome;
  /** Keys of Secrets whose drawn value is in no Secret any more: those that have another, and those that have none. */
  redrawn?: string[];
  dropped?: string[];
  messages: string;
}

interface Item {
  kind?: string;
  metadata: { name: string; uid: string; generation?: number; labels?: Record<string, string> };
  type?: string;
  data?: Record<string, string | null>;
  stringData?: Record<string, string | null>;
}

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
/** What a release may leave outside its namespace, where the next one would meet it. */
const SHARED = [
  '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations',
  '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
  '/apis/apiregistration.k8s.io/v1/apiservices',
  '/apis/rbac.authorization.k8s.io/v1/clusterroles',
  '/apis/rbac.authorization.k8s.io/v1/clusterrolebindings',
  ...['default', 'kube-system'].flatMap((namespace) => [
    `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`,
    `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/roles`,
    `/api/v1/namespaces/${namespace}/services`,
  ]),
  '/apis/networking.k8s.io/v1/ingressclasses',
  '/apis/scheduling.k8s.io/v1/priorityclasses',
  '/apis/storage.k8s.io/v1/storageclasses',
  CRDS,
];
/** Certificates are renewed by design, and a salted hash differs for the same password. */
const NO_PASSWORD = /-----BEGIN [^]*?-----END |LS0tLS1CRUdJTi[\w+/=]*|\$2[aby]\$[\w$./]+/g;

class Survey {
  private readonly env: NodeJS.ProcessEnv;
  private baseline = new Set<string>();

  constructor(private readonly cluster: LiveCluster) {
    this.env = { ...isolatedEnv(cluster.folder), HELM_BIN: tool('helm4') };
  }

  async start(): Promise<void> {
    const items = await Promise.all(SHARED.map((path) => this.list(path)));
    this.baseline = new Set(items.flat().map(({ metadata }) => metadata.uid));
  }

  private run(program: string, args: string[]): Promise<{ ok: boolean; stdout: string; stderr: string }> {
    return new Promise((done) =>
      execFile(program, args, { env: this.env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
        done({ ok: !error, stdout, stderr }),
      ),
    );
  }

  private async list(path: string): Promise<Item[]> {
    return ((await json(await this.cluster.request('GET', path))) as { items: Item[] }).items;
  }

  /** Helm records a revision before it applies anything, and helm-fixup's own steps touch CRDs and workloads. */
  private async stateOf(namespace: string): Promise<string[]> {
    const workloads = ['deployments', 'statefulsets', 'daemonsets'].map(
      (kind) => `/apis/apps/v1/namespaces/${namespace}/${kind}`,
    );
    const others = ['secrets', 'services'].map((kind) => `/api/v1/namespaces/${namespace}/${kind}`);
    const items = await Promise.all([CRDS, ...workloads, ...others].map((path) => this.list(path)));
    return items.flat().map(({ metadata }) => `${metadata.uid} ${metadata.generation}`);
  }

  private async secretsIn(namespace: string): Promise<Map<string, string>> {
    return valuesOf(await this.list(`/api/v1/namespaces/${namespace}/secrets`));
  }

  async upgrade(program: string, name: string, folder: string, namespace: string): Promise<Result> {
    const values = existsSync(join(folder, 'values.yaml')) ? ['--values', join(folder, 'values.yaml')] : [];
    const args = (verb: string, chart: string): string[] => [
      verb,
      'rel',
      join(folder, chart),
      '-n',
      namespace,
      '--timeout=2m',
      ...values,
    ];
    const installed = await this.run(tool('helm4'), [...args('install', 'before'), '--create-namespace']);
    if (!installed.ok) return { name, outcome: 'not installed', messages: installed.stderr };

    const [state, secrets] = await Promise.all([this.stateOf(namespace), this.secretsIn(namespace)]);
    const { ok, stderr: messages } = await this.run(program, args('upgrade', 'after'));
    if (!ok) {
      const early = messages.includes('refused:') ? 'refused with nothing changed' : 'failed before any write';
      return { name, outcome: isEqual(state, await this.stateOf(namespace)) ? early : 'failed half applied', messages };
    }
    const now = await this.secretsIn(namespace);
    const changed = [...secrets].filter(([key, value]) => now.get(key) !== value);
    if (changed.length === 0) return { name, outcome: 'upgraded', messages };
    // What a chart drew is what another render of it lacks.
    const lost = drawnIn(changed, await this.render(args('template', 'before')), now);
    const gained = drawnIn([...now], await this.render(args('template', 'after')), secrets);
    const [redrawn, dropped] = partition(lost, (key) => gained.includes(key));
    return { name, outcome: redrawn.length > 0 ? 'got a new password' : 'upgraded', redrawn, dropped, messages };
  }

  private async render(args: string[]): Promise<Map<string, string>> {
    const { stdout } = await this.run(tool('helm4'), args);
    const rendered = stdout.split(/^---$/m).filter((text) => /^kind: "?Secret\b/m.test(text));
    const parsed = rendered.flatMap((text) => parseAllDocuments(text, { uniqueKeys: false }));
    return valuesOf(parsed.map((document) => document.toJS() as Item));
  }

  async clean(namespace: string): Promise<void> {
    for (const path of SHARED) {
      for (const { metadata } of await this.list(path)) {
        if (!this.baseline.has(metadata.uid))
          (await this.cluster.request('DELETE', `${path}/${metadata.name}`)).resume();
      }
    }
    (await this.cluster.request('DELETE', `/api/v1/namespaces/${namespace}`)).resume();
    for (let tries = 0; tries < 120 && (await this.list(CRDS)).length > 0; tries++) await sleep(500);
  }
}

/** The keys that hold a word which none of the others has. */
function drawnIn(entries: readonly [string, string][], ...others: Map<string, string>[]): string[] {
  const known = others.flatMap((values) => [...values.values()]).join('\n');
  const wordsOf = (value: string): string[] => value.replace(NO_PASSWORD, '').match(/\w{6,}/g) ?? [];
  return entries.filter(([, value]) => wordsOf(value).some((word) => !known.includes(word))).map(([key]) => key);
}

function valuesOf(secrets: readonly Item[]): Map<string, string> {
  const own = secrets.filter(({ type }) => type !== 'helm.sh/release.v1');
  return new Map(
    own.flatMap(({ metadata, data, stringData }) =>
      [
        ...Object.entries(data ?? {}).map(([key, value]) => [
          key,
          Buffer.from(value ?? '', 'base64').toString('latin1'),
        ]),
        ...Object.entries(stringData ?? {}),
      ].map(([key, value]): [string, string] => [`${metadata.name}/${key}`, String(value)]),
    ),
  );
}

const [upgrader, folder, file, ...chosen] = process.argv.slice(2);
if ((upgrader !== 'helm' && upgrader !== 'helm-fixup') || !folder || !file) {
  console.error('usage: tsx scripts/survey.ts helm|helm-fixup FOLDER RESULTS [NAME...]');
  process.exit(2);
}

if (isPrivateNetwork()) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const results = lines.map((line) => JSON.parse(line) as Result);
  const names = (chosen.length > 0 ? chosen : readdirSync(folder)).filter(
    (name) => !results.some((each) => each.name === name),
  );
  const cluster = await LiveCluster.start();
  try {
    const survey = new Survey(cluster);
    await survey.start();
    for (const [index, name] of names.entries()) {
      const program = upgrader === 'helm' ? tool('helm4') : PROGRAM;
      const result = await survey.upgrade(program, name, resolve(folder, name), `survey-${index}`);
      appendFileSync(file, `${JSON.stringify(result)}\n`);
      results.push(result);
      console.log(`${name}: ${result.outcome}`);
      await survey.clean(`survey-${index}`);
    }
  } finally {
    await cluster.stop();
  }
  console.table(countBy(results, 'outcome'));
} else {
  for (const name of ['helm4', 'etcd', 'apiserver', 'controllers'] as const) tool(name);
  process.exitCode = runInPrivateNetwork([process.execPath, ...process.execArgv, ...process.argv.slice(1)]);
}

// One release in a namespace of its own, and what the tests of the plan ask about it.
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { groupBy, isEqual, mapValues, omit, pick } from 'lodash-es';
import { expect, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import type { ServerAddress } from '../../scripts/support/server-address.ts';
import { ok } from '../support/exec.ts';
import { folderWith } from '../support/files.ts';
import { relay } from '../support/relay.ts';
import { launch } from '../support/running.ts';
import type { Sandbox } from '../support/sandbox.ts';

/** Each kind's API and plural. A `/` in front marks one that has no namespace. */
const KINDS = {
  Deployment: 'apps/v1 deployments',
  StatefulSet: 'apps/v1 statefulsets',
  DaemonSet: 'apps/v1 daemonsets',
  Job: 'batch/v1 jobs',
  Service: 'v1 services',
  ConfigMap: 'v1 configmaps',
  Secret: 'v1 secrets',
  ServiceAccount: 'v1 serviceaccounts',
  PersistentVolumeClaim: 'v1 persistentvolumeclaims',
  NetworkPolicy: 'networking.k8s.io/v1 networkpolicies',
  Role: 'rbac.authorization.k8s.io/v1 roles',
  RoleBinding: 'rbac.authorization.k8s.io/v1 rolebindings',
  HorizontalPodAutoscaler: 'autoscaling/v2 horizontalpodautoscalers',
  PersistentVolume: 'v1 /persistentvolumes',
  StorageClass: 'storage.k8s.io/v1 /storageclasses',
  PriorityClass: 'scheduling.k8s.io/v1 /priorityclasses',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1 /customresourcedefinitions',
};
/** What controllers make, and no chart here. */
const OTHER_KINDS = {
  Pod: 'v1 pods',
  ReplicaSet: 'apps/v1 replicasets',
  Namespace: 'v1 /namespaces',
  Endpoints: 'v1 endpoints',
  ResourceQuota: 'v1 resourcequotas',
};
const ALL_KINDS: Record<string, string> = { ...KINDS, ...OTHER_KINDS };

export function make(kind: string, name: string, rest: any = {}) {
  return { apiVersion: ALL_KINDS[kind]?.split(' ')[0], kind, ...rest, metadata: { name, ...rest.metadata } };
}

/** Its pods bear the label `of: NAME`, whatever the selector. */
export function workload(
  kind: string,
  name: string,
  { labels, image = 'app:1', container, selector, ...spec }: any = {},
) {
  labels ??= { app: name };
  const volumeMounts = spec.volumeClaimTemplates?.map(({ metadata }: any) => ({
    name: metadata.name,
    mountPath: `/${metadata.name}`,
  }));
  const own = {
    Deployment: { replicas: 2 },
    StatefulSet: { replicas: 2, serviceName: name },
    // The cluster has one node.
    DaemonSet: { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } },
  }[kind];
  const template = {
    metadata: { labels: { ...labels, of: name } },
    spec: { containers: [{ name: 'app', image, volumeMounts, ...container }] },
  };
  return make(kind, name, { spec: { ...own, selector: selector ?? { matchLabels: labels }, template, ...spec } });
}

export const claimSpec = (storage = '1Gi', storageClassName?: string) => ({
  accessModes: ['ReadWriteOnce'],
  storageClassName,
  resources: { requests: { storage } },
});

export const claimTemplate = (name: string, size?: string, storageClass?: string) => ({
  metadata: { name },
  spec: claimSpec(size, storageClass),
});

/** A storage class whose claims can be enlarged. It has the name of the release's namespace. */
export const GROWING_CLASS = make('StorageClass', '{{ .Release.Namespace }}', {
  provisioner: 'example.invalid/disk',
  allowVolumeExpansion: true,
});

export const job = (name: string, image: string, annotations?: object) =>
  make('Job', name, {
    metadata: { annotations },
    spec: { backoffLimit: 0, template: { spec: { restartPolicy: 'Never', containers: [{ name: 'job', image }] } } },
  });

export const hook = (events: string) => ({ annotations: { 'helm.sh/hook': events } });

/** A pre-upgrade hook that fails while the ConfigMap `closed` exists. */
export const GATE = JSON.stringify(job('gate', 'IMAGE', hook('pre-upgrade').annotations)).replace(
  'IMAGE',
  `{{ if lookup "v1" "ConfigMap" .Release.Namespace "closed" }}failing{{ else }}fine{{ end }}`,
);

export const service = (name: string, spec: object = {}) =>
  make('Service', name, { spec: { ports: [{ port: 80 }], ...spec } });

export const binding = (name: string, role: string) =>
  make('RoleBinding', name, {
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: role },
    subjects: [{ kind: 'ServiceAccount', name: 'default' }],
  });

/** A string is a template as it stands, and an object is written as YAML. */
export function chart(templates: (string | object)[], files: Record<string, string> = {}) {
  const textOf = (each: string | object) =>
    typeof each === 'string' ? each : stringify(each, { aliasDuplicateObjects: false, lineWidth: 0, version: '1.1' });
  return folderWith({
    'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
    ...Object.fromEntries(templates.map((each, index) => [`templates/${index}.yaml`, textOf(each)])),
    ...files,
  });
}

/** A question about one's own rights is a POST too, and stores nothing. */
export const isWrite = ({ method, url }: IncomingMessage) => method !== 'GET' && !/dryRun=|selfsubject/.test(url!);

export const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 45_000, interval: 250 });

const isReady = (pod: any) =>
  !pod.metadata.deletionTimestamp &&
  pod.status.conditions?.some((each: any) => each.type === 'Ready' && each.status === 'True');

const recordIn = (data: any) => JSON.parse(gunzipSync(Buffer.from(atob(data.release), 'base64')).toString());

let made = 0;

export class Scenario {
  /** Also in the name of whatever the release has outside its namespace. */
  readonly namespace: string;
  readonly user: Sandbox;
  readonly server: ServerAddress;

  private constructor({ server, user }: { server: ServerAddress; user: Sandbox }, name: string) {
    [this.server, this.user, this.namespace] = [server, user, `${name}-${process.pid}-${made++}x`];
  }

  static async create(cluster: { server: ServerAddress; user: Sandbox }, name: string) {
    const scenario = new Scenario(cluster, name);
    await scenario.create(make('Namespace', scenario.namespace));
    return scenario;
  }

  /** A kind that is not listed is a custom one, in the group `NAMESPACE.example`. */
  private pathOf(kind: string, name = '') {
    const [api, plural] = (ALL_KINDS[kind] ?? `${this.namespace}.example/v1 ${kind.toLowerCase()}s`).split(' ');
    const within = plural!.startsWith('/') ? plural : `/namespaces/${this.namespace}/${plural}`;
    return `/${api === 'v1' ? 'api' : 'apis'}/${api}${within}${name && `/${name}`}`;
  }

  private async ask(method: string, path: string, body?: object): Promise<any> {
    const response = await this.server.request(method, path, body);
    if (response.statusCode === 404 && method === 'GET') return void response.resume();
    const answer: any = await json(response);
    if (response.statusCode! >= 300) throw new Error(`${method} ${path}: ${answer.message}`);
    return answer;
  }

  get = (kind: string, name: string) => this.ask('GET', this.pathOf(kind, name));
  list = async (kind: string): Promise<any[]> => (await this.ask('GET', this.pathOf(kind))).items;
  create = (object: any) => eventually(() => this.ask('POST', this.pathOf(object.kind), object));
  delete = (kind: string, name: string) => this.ask('DELETE', this.pathOf(kind, name));
  patch = (kind: string, name: string, body: object, manager = 'a-person') =>
    this.ask('PATCH', `${this.pathOf(kind, name)}?fieldManager=${manager}`, body);

  /** `verb` may be two words, as `diff upgrade`. */
  args = (verb: string, ...rest: string[]) => [...verb.split(' '), 'rel', ...rest, '-n', this.namespace];
  helm = (verb: string, ...rest: string[]) => this.user.helm(...this.args(verb, ...rest));
  fixup = (verb: string, ...rest: string[]) => this.user.run('helm-fixup', this.args(verb, ...rest));

  /** By plain Helm. */
  async install(folder: string, ...flags: string[]) {
    await ok(this.helm('install', folder, ...flags));
    await this.settled();
  }

  async data(secret: string) {
    const { data } = await this.get('Secret', secret);
    return Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
  }

  async history(): Promise<string[]> {
    const labels = (await this.list('Secret'))
      .map(({ metadata }) => metadata.labels)
      .filter((each) => each?.owner === 'helm');
    return labels.sort((a, b) => a.version - b.version).map(({ status }) => status);
  }

  /** The stored manifest of each revision. */
  async manifests(): Promise<string[]> {
    const holders = (await this.list('Secret')).filter(({ metadata }) => metadata.labels?.owner === 'helm');
    const records = holders.map(({ data }) => recordIn(data));
    return records.sort((a, b) => a.version - b.version).map(({ manifest }) => manifest);
  }

  /** The UID of each claim that is not on its way out. */
  async claims() {
    const claims = (await this.list('PersistentVolumeClaim')).filter(({ metadata }) => !metadata.deletionTimestamp);
    return Object.fromEntries(claims.map(({ metadata }) => [metadata.name, metadata.uid]));
  }

  /** Waits until each workload has just its own pods, ready and up to date, and nothing else runs. */
  settled() {
    return eventually(async () => {
      const kinds = ['Pod', 'ReplicaSet', 'PersistentVolumeClaim', 'Deployment', 'StatefulSet', 'DaemonSet'];
      const [pods, sets, claims, ...lists] = await Promise.all(kinds.map((kind) => this.list(kind)));
      const describe = (template: any) => `${template.metadata.labels.of} ${template.spec.containers[0].image}`;
      const wanted = lists
        .flat()
        .flatMap(({ spec }) => Array(spec.replicas ?? 1).fill(`${describe(spec.template)} ready owned`));
      const running = pods!.filter(({ metadata }) => metadata.labels?.of);
      const stateOf = (pod: any) =>
        `${describe(pod)} ${isReady(pod) ? 'ready' : 'unready'} ${pod.metadata.ownerReferences ? 'owned' : 'orphaned'}`;
      expect(running.map(stateOf).sort()).toEqual(wanted.sort());
      expect(sets!.filter(({ metadata }) => !metadata.ownerReferences).map(({ metadata }) => metadata.name)).toEqual(
        [],
      );
      for (const { metadata, spec, status } of lists.flat()) {
        const updated = status.updatedReplicas ?? status.updatedNumberScheduled;
        expect([metadata.name, status.observedGeneration, updated]).toEqual([
          metadata.name,
          metadata.generation,
          spec.replicas ?? 1,
        ]);
      }
      for (const { status } of claims!) expect(status.phase).toBe('Bound');
    });
  }

  /** Watches from now on. The set gains each workload that is left without a ready pod, for however short a time. */
  async watchOutages() {
    const { items, metadata } = await this.ask('GET', this.pathOf('Pod'));
    const pods = new Map<string, any>(items.map((pod: any) => [pod.metadata.uid, pod]));
    const names = new Set<string>(items.flatMap((pod: any) => pod.metadata.labels?.of ?? []));
    const outages = new Set<string>();
    const input = await this.server.request(
      'GET',
      `${this.pathOf('Pod')}?watch=true&resourceVersion=${metadata.resourceVersion}`,
    );
    const lines = createInterface({ input }).on('line', (line) => {
      const { type, object } = JSON.parse(line);
      if (type === 'ERROR') return void outages.add('the watch broke');
      if (type === 'DELETED') pods.delete(object.metadata.uid);
      else pods.set(object.metadata.uid, object);
      const ready = [...pods.values()].filter(isReady).map((pod) => pod.metadata.labels?.of);
      for (const name of names) if (!ready.includes(name)) outages.add(name);
    });
    lines.on('error', () => undefined);
    onTestFinished(() => void input.destroy());
    return outages;
  }

  /** Every object by the name that `diff` gives it, less what controllers write. The release's history is among them. */
  async state() {
    const lists = Object.keys(KINDS).map(async (kind) =>
      (await this.list(kind)).flatMap(({ metadata, ...rest }) => {
        if (metadata.deletionTimestamp || !(metadata.namespace ?? metadata.name).includes(this.namespace)) return [];
        const annotations = omit(metadata.annotations, [
          'deployment.kubernetes.io/revision',
          'deprecated.daemonset.template.generation',
          // A run that holds the lock renews it.
          'helm-fixup/holder',
        ]);
        const name = `${kind} ${metadata.namespace ? `${metadata.namespace}/` : ''}${metadata.name}`;
        return [[name, { ...omit(rest, 'status'), ...pick(metadata, 'uid', 'labels'), annotations }]];
      }),
    );
    return Object.fromEntries((await Promise.all(lists)).flat());
  }

  /** The UIDs of each workload's pods. */
  private async podsByWorkload(): Promise<Record<string, string[]>> {
    const pods = (await this.list('Pod')).filter(({ metadata }) => metadata.labels?.of && !metadata.deletionTimestamp);
    return mapValues(groupBy(pods, 'metadata.labels.of'), (own) => own.map(({ metadata }) => metadata.uid));
  }

  /** Runs `diff` through a relay that sees every write, then the command, and holds the two to each other. */
  async announced(verb: string, ...rest: string[]) {
    const writes: string[] = [];
    const flags = await relay(
      this.server,
      (request) => void (isWrite(request) && writes.push(`${request.method} ${request.url}`)),
    );
    const before = await this.state();
    const [diff, asData, oldPods] = await Promise.all([
      this.fixup(`diff ${verb}`, ...rest, '--detailed-exitcode', ...flags),
      this.fixup(`diff ${verb}`, ...rest, '--output=json', ...flags),
      this.podsByWorkload(),
    ]);
    expect(diff.status, diff.stderr).toBe(2);
    expect(writes).toEqual([]);
    expect(asData.status, asData.stderr).toBe(0);
    const plan = JSON.parse(asData.stdout);
    const withoutAges = (lines: string[]) => lines.map((line) => line.replace(/ for \d+ seconds?$/, '')).sort();
    expect(withoutAges(headingsOf(plan))).toEqual(
      withoutAges(diff.stdout.match(/^(?:[-+~±] [A-Z]\w+ \S+$|hook: \w+ \S+|(?:step|rolls): .*)/gm) ?? []),
    );

    const run = await ok(this.fixup(verb, ...rest));
    await this.settled();
    const headings = diff.stdout.match(/^[-+~±] [A-Z]\w+ \S+$/gm) ?? [];
    const isListed = (heading: string) => heading.split(' ')[1]! in KINDS;
    await eventually(async () =>
      expect(changesBetween(before, await this.state())).toEqual(headings.filter(isListed).sort()),
    );
    const newPods = await this.podsByWorkload();
    const rolled = Object.keys(oldPods).filter((name) => newPods[name]?.every((uid) => !oldPods[name].includes(uid)));
    const toRoll = plan.objects.filter(({ rolls }: any) => rolls).map(({ object }: any) => object.name);
    expect(toRoll.sort()).toEqual(rolled.sort());
    // A pending revision grows older between the two.
    for (const [, step] of diff.stdout.matchAll(/^step: (.*?)(?: for \d+ seconds?)?$/gm))
      expect(run.stderr).toContain(step);
    return { ...run, diff: diff.stdout };
  }

  /** As `announced`, and then the same `diff` shows nothing. */
  async upgrade(folder: string, ...flags: string[]) {
    const result = await this.announced('upgrade', folder, ...flags);
    const again = await this.fixup(
      'diff upgrade',
      folder,
      ...flags.filter((flag) => !flag.startsWith('--recreate')),
      '--detailed-exitcode',
    );
    expect(again.status, again.stdout + again.stderr).toBe(0);
    return result;
  }

  /** The message of a command that must be refused, with the cluster and the history as they were. */
  async refused(verb: string, ...rest: string[]) {
    const before = await this.state();
    const { status, stdout, stderr } = await this.fixup(verb, ...rest);
    expect([status, stdout], stderr).toEqual([1, '']);
    expect(stderr).toContain('refused:');
    expect(await this.state()).toEqual(before);
    return stderr;
  }

  /** Repeats a command until it ends by itself, and gives how often it was killed. The older revisions must then be whole. */
  async killedAtEachWrite([verb, ...rest]: [string, ...string[]], expectNothingLost: () => Promise<void>) {
    const manifests = await this.manifests();
    const seen = new Set<string>();
    let kill: (() => void) | undefined;
    let isDue = false;
    // Each run gets as far as one write that no earlier run made. Its next request is never answered.
    const flags = await relay(this.server, (request) => {
      if (isDue) return (kill?.(), 'hang');
      if (!isWrite(request)) return undefined;
      const path = request.url!.replace(/\?.*|(?<=\.v)\d+/g, '');
      // A POST names its object only in its body. A release's record differs in length from run to run.
      const size = request.method === 'POST' && !path.endsWith('/secrets') ? request.headers['content-length'] : '';
      const write = `${request.method} ${path} ${size}`;
      isDue = !seen.has(write);
      seen.add(write);
      return undefined;
    });
    let kills = 0;
    for (; kills < 100; kills++) {
      const running = launch(this.user, 'helm-fixup', this.args(verb, ...rest, '--history-max=0', ...flags));
      isDue = false;
      kill = () => ((kill = undefined), running.signalGroup('SIGKILL'));
      const { status, stderr } = await running.result;
      await expectNothingLost();
      if (status === null) continue;
      expect(status, `after ${[...seen].at(-1)}: ${stderr}`).toBe(0);
      break;
    }
    expect((await this.manifests()).slice(0, manifests.length)).toEqual(manifests);
    expect((await this.list('Secret')).filter(({ metadata }) => /^helm-fixup\./.test(metadata.name))).toEqual([]);
    return kills;
  }

  /** What a Helm that was killed some time ago leaves: the last revision once more, still pending. */
  async leavePending(minutesAgo: number) {
    const version = (await this.history()).length + 1;
    const { type, data } = await this.get('Secret', `sh.helm.release.v1.rel.v${version - 1}`);
    const release = recordIn(data);
    const then = new Date(Date.now() - minutesAgo * 60_000);
    const pending = { ...release, version, info: { ...release.info, status: 'pending-upgrade', last_deployed: then } };
    const labels = {
      name: 'rel',
      owner: 'helm',
      status: 'pending-upgrade',
      version: `${version}`,
      createdAt: `${Math.floor(+then / 1000)}`,
    };
    const stored = { release: btoa(gzipSync(JSON.stringify(pending)).toString('base64')) };
    await this.create(
      make('Secret', `sh.helm.release.v1.rel.v${version}`, { metadata: { labels }, type, data: stored }),
    );
  }
}

/** The lines of `diff` that a plan in JSON stands for. */
function headingsOf({ objects, hooks, steps, pins }: any): string[] {
  const named = ({ kind, namespace, name }: any) => `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
  const signs: Record<string, string> = { create: '+', update: '~', remake: '±', delete: '-' };
  return [
    ...objects.map(({ action, object }: any) => `${signs[action]} ${named(object)}`),
    ...objects.flatMap(({ rolls, object }: any) => (rolls ? `rolls: ${named(object)}` : [])),
    ...hooks.map(({ object }: any) => `hook: ${named(object)}`),
    ...[...steps, ...pins].map(({ object, message }: any) => `step: ${object ? `${named(object)}: ` : ''}${message}`),
  ];
}

/** As the headings of `diff`. Hooks and options have lines of their own there, and what a controller makes has none. */
function changesBetween(before: Record<string, any>, after: Record<string, any>) {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const changes = names.flatMap((name) => {
    const [old, now] = [before[name], after[name]];
    const isOurs = [old, now].some((each) => each?.annotations['meta.helm.sh/release-name']) || !name.includes('/');
    if (
      !isOurs ||
      [old, now].some((each) => each?.type === 'helm-fixup/options') ||
      now?.annotations['helm.sh/hook'] ||
      isEqual(old, now)
    )
      return [];
    return `${!old ? '+' : !now ? '-' : old.uid === now.uid ? '~' : '±'} ${name}`;
  });
  return changes.sort();
}

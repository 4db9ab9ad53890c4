// Seeded patches for real objects. They keep clear of the differences that docs/patches.md lists, and of nothing else.
import { escapeRegExp, isPlainObject } from 'lodash-es';
import { applyPatch } from 'rfc6902';
import { yamlOf } from './kustomize.ts';

/** Stated again here, apart from the program's table. */
const MERGE_KEYS: Record<string, string> = {
  containers: 'name',
  initContainers: 'name',
  env: 'name',
  volumes: 'name',
  volumeMounts: 'mountPath',
  imagePullSecrets: 'name',
  secrets: 'name',
  webhooks: 'name',
  hostAliases: 'ip',
  topologySpreadConstraints: 'topologyKey',
};
/** Lists that got a merge key after Kubernetes 1.21, whose schema kustomize has. */
const NEWER_LISTS = /^(?:matchConditions|variables|resourceClaims|conditions|ownerReferences)$/;
/** kustomize stops where a reference to another object has lost its form. */
const MUST_STAY_WHOLE = /^(?:subjects|roleRef|service)$/;
const TEXTS = [
  'plain',
  'yes',
  '0755',
  '1e3',
  '',
  'a: b',
  '# c',
  'two\nlines\n',
  'naïve ☃',
  ' lead',
  'null',
  '{x}',
  "it's",
];
const BUILT_IN =
  /^(?:v1|(?:apps|batch|policy|(?:rbac\.authorization|networking|admissionregistration|storage)\.k8s\.io)\/\w+)$/;

const pointerOf = (path: unknown[]) =>
  path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

export class PatchMaker {
  private made = 0;

  constructor(private state: number) {}

  /** A linear congruential generator, of which only the high bits are used. */
  private random() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  chance = (share: number) => this.random() < share;
  pick = <T>(items: readonly T[]) => items[Math.floor(this.random() * items.length)];
  shuffled = <T>(items: readonly T[]) =>
    items
      .map((item) => [this.random(), item] as const)
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);

  private some = <T>(items: readonly T[], most: number) => this.shuffled(items).slice(0, 1 + this.random() * most);
  private word = () => `new-${this.made++}`;
  private value = () =>
    this.pick<any>([this.pick(TEXTS), 7, 1.5, true, { a: { b: this.pick(TEXTS) } }, [1, 'x'], {}, []]);
  private text = (patch: unknown) => (this.chance(0.3) ? JSON.stringify(patch) : yamlOf(patch));

  /** An entry of `patches` for this object alone. */
  entryFor(object: any) {
    const { apiVersion, kind, metadata } = object;
    const target = { kind, name: escapeRegExp(metadata.name), version: apiVersion.split('/').at(-1) };
    if (this.chance(0.4)) return { target, patch: this.text(this.operations(object)) };
    const head = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace || undefined } };
    if (this.chance(0.02)) return { patch: this.text({ ...head, $patch: 'delete' }) };
    const body = Object.entries(object).filter(([key]) => !(key in head));
    const patch = { ...head, ...this.mapPatch(Object.fromEntries(body), object, 0) };
    const withTarget = this.chance(0.5);
    for (const field of ['labels', 'annotations'].filter(() => this.chance(0.3))) {
      const old = this.pick(Object.keys(metadata[field] ?? {}).filter((key) => !key.startsWith('postrenderer.')));
      const change = old ? { [old]: withTarget || this.chance(0.5) ? 'changed' : null } : {};
      Object.assign(patch.metadata, { [field]: { ...change, [this.word()]: this.pick(TEXTS) } });
    }
    return { ...(withTarget && { target }), patch: this.text(patch) };
  }

  /** An entry that marks whatever its target selects. The target is made from this object. */
  wideEntryFrom({ apiVersion, kind, metadata }: any) {
    const [key, value] = this.pick(
      Object.entries(metadata.labels ?? {}).filter(([, each]) => /^\w[\w.-]{0,40}\w$/.test(`${each}`)),
    ) ?? ['app', 'none'];
    const parts = {
      kind: this.pick([kind, `${kind}|Service`, `${kind.slice(0, 4)}.*`]),
      name: this.pick([`${escapeRegExp(metadata.name.slice(0, 6))}.*`, '.*-[a-m][a-z]+']),
      group: apiVersion.includes('/') ? apiVersion.split('/')[0] : 'apps',
      version: this.pick(['v1', 'v1.+']),
      namespace: this.pick(['kube-.*', 'default']),
      labelSelector: this.pick([
        `${key}=${value}`,
        `${key}!=${value}`,
        `${key} in (${value}, x)`,
        `${key} notin (${value})`,
        key,
        `!${key}`,
      ]),
      annotationSelector: this.pick(['helm.sh/hook', '!helm.sh/hook']),
    };
    const patch = [{ op: 'add', path: `/metadata/annotations/${this.word()}`, value: 'selected' }];
    return { target: Object.fromEntries(this.some(Object.entries(parts), 2)), patch: this.text(patch) };
  }

  private mapPatch(map: any, object: any, depth: number): any {
    const keys = Object.keys(map).filter(
      (key) => map[key] !== null && !NEWER_LISTS.test(key) && !MUST_STAY_WHOLE.test(key) && key !== 'finalizers',
    );
    const deep = keys.filter((key) => typeof map[key] === 'object');
    const chosen = [
      ...this.some(keys, 2),
      ...this.some(deep, 3),
      ...deep.filter((key) => /^(spec|template|containers)$/.test(key)),
    ];
    const patch = Object.fromEntries(chosen.map((key) => [key, this.fieldPatch(key, map[key], object, depth + 1)]));
    return this.chance(0.3) ? { ...patch, [this.word()]: this.pick([this.value(), null, { gone: null }]) } : patch;
  }

  private fieldPatch(key: string, old: any, object: any, depth: number): any {
    if (this.chance(depth > 3 ? 0.08 : 0.02)) return null;
    if (Array.isArray(old)) return this.listPatch(key, old, object, depth);
    if (typeof old === 'number') return this.pick([0, 2, 8080]);
    if (typeof old === 'boolean') return !old;
    if (typeof old === 'string')
      return key === 'value' && /^(\d+|true|false)$/.test(old) ? this.pick([3, true]) : this.pick(TEXTS);
    if (this.chance(0.03)) return { $patch: 'delete' };
    if (this.chance(0.04)) return { $patch: 'replace', [this.word()]: this.value() };
    return { ...this.mapPatch(old, object, depth), ...(this.chance(0.03) && { $patch: 'merge' }) };
  }

  private listPatch(name: string, old: any[], object: any, depth: number): any[] {
    const portKey = object.kind === 'Service' ? 'port' : old[0]?.containerPort ? 'containerPort' : undefined;
    const key = BUILT_IN.test(object.apiVersion) ? (name === 'ports' ? portKey : MERGE_KEYS[name]) : undefined;
    if (!key || !isPlainObject(old[0] ?? {}))
      return this.pick([[], this.some(old, 3), [...old, isPlainObject(old[0] ?? {}) ? { name: this.word() } : 'x']]);
    const fresh = () => ({
      [key]: name === 'ports' ? 20000 + this.made++ : this.word(),
      ...(name === 'ports' &&
        old.every(({ protocol }) => protocol) &&
        this.chance(0.5) && { protocol: this.pick(['TCP', 'UDP']) }),
      extra: this.value(),
    });
    if (this.chance(0.04)) return [{ $patch: 'delete' }];
    if (this.chance(0.06)) return this.shuffled([fresh(), { $patch: 'replace' }]);
    const items = this.some(old, 3).map((item) => {
      const { [key]: id, protocol, whenUnsatisfiable, ...rest } = item;
      const keys = { [key]: id, protocol: protocol ?? undefined, whenUnsatisfiable };
      const isUnclear = !protocol && old.some((other) => other.protocol);
      return {
        ...keys,
        ...(!isUnclear && this.chance(0.2) ? { $patch: 'delete' } : this.mapPatch(rest, object, depth)),
      };
    });
    return this.shuffled([...items, ...(this.chance(0.5) ? [fresh()] : [])]);
  }

  /** Each fits the object as the ones before it leave it. */
  private operations(object: any) {
    const model = structuredClone(object);
    return this.some([1, 2, 3, 4], 4).map(() => {
      const operation = this.operation(model);
      applyPatch(model, [operation]);
      return operation;
    });
  }

  private operation(model: any): any {
    const nodes: { path: any[]; value: any }[] = [];
    const visit = (value: any, path: any[]) => {
      if (value === null || /^(apiVersion|kind|metadata)$/.test(path[0]) || MUST_STAY_WHOLE.test(path.at(-1))) return;
      nodes.push({ path, value: structuredClone(value) });
      if (typeof value === 'object') for (const key of Object.keys(value)) visit(value[key], [...path, key]);
    };
    visit(model, []);
    const holder = this.pick(nodes.filter(({ value }) => typeof value === 'object'));
    const step = Array.isArray(holder.value) ? this.pick(['-', 0, holder.value.length]) : this.word();
    const free = pointerOf([...holder.path, step]);
    const node = this.pick(nodes.slice(1));
    const op = node ? this.pick(['add', 'add', 'remove', 'replace', 'copy', 'move', 'test']) : 'add';
    const isList = Array.isArray(holder.value);
    const like = (old: any) =>
      Array.isArray(old) ? [] : isPlainObject(old) ? { name: this.word() } : this.pick(TEXTS);
    const addition = { op: 'add', path: free, value: isList ? like(holder.value[0] ?? {}) : this.value() };
    if (op === 'add' || (op === 'copy' && isList && holder.value.length === 0)) return addition;
    const path = pointerOf(node.path);
    if (op === 'copy') return { op, from: isList ? pointerOf([...holder.path, 0]) : path, path: free };
    if (op === 'move') return { op, from: path, path: `/${this.word()}` };
    if (op === 'test') return typeof node.value === 'object' ? addition : { op, path, value: node.value };
    return op === 'remove' ? { op, path } : { op, path, value: like(node.value) };
  }
}

// Works out on plain data what a set of defaults adds to one pod spec. Paths start at the pod spec.
import { cloneDeep, isEmpty, omit, sortBy } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { EVERY_CONTAINER, itemIdentityOf, INDIVISIBLE, PROBE_HANDLERS, PROBES } from '../../../kubernetes/pod-lists.ts';
import { CONTAINER_LISTS } from '../../../kubernetes/pod-specs.ts';
import type { Reader } from '../../../manifest/reader.ts';
import { isFields, type Fields, type Value } from '../../../yaml/value.ts';
import { isMoot, objectionTo, type Pod } from './objections.ts';
import { containersOf, listAt, put, valueAt } from './pod.ts';

export interface Addition {
  readonly path: Path;
  readonly value: Value;
}

export class PodEdits {
  readonly additions: Addition[] = [];
  readonly refused: { readonly path: Path; readonly reason: string; readonly isMalformed?: true }[] = [];
  readonly pod: Pod;

  /** `at` is where the pod spec stands in the object. */
  constructor(object: Reader, at: Path, defaults: Fields) {
    const chart = object.get(at) as Fields;
    const templates = [...at.slice(0, -2), 'volumeClaimTemplates'];
    const claims =
      object.typeAt(templates) === 'list'
        ? object.items(templates).flatMap((claim) => object.string([...claim, 'metadata', 'name']) ?? [])
        : [];
    this.pod = { groupKind: object.groupKind, defaults, chart, spec: cloneDeep(chart), claims };
    // Containers come last, since a mount needs its volume.
    this.fill([], omit(defaults, CONTAINER_LISTS));
    const entries = CONTAINER_LISTS.flatMap((list) =>
      listAt(defaults, [list]).map((entry) => ({ list, entry: entry as Fields })),
    );
    // What names a container wins over "*", which then reaches the containers that were added too.
    for (const { list, entry } of sortBy(entries, ({ entry }) => entry.name === EVERY_CONTAINER)) {
      for (const container of this.containersFor(list, entry)) this.fill(container, omit(entry, 'name'));
    }
  }

  /** An entry with an image is a container of its own, which a pod gets if it has none of that name. */
  private containersFor(list: string, { name = '', image }: Fields): Path[] {
    const { spec } = this.pod;
    const isEvery = name === EVERY_CONTAINER;
    const found = containersOf(spec).filter(({ path, fields }) =>
      isEvery ? list === 'containers' || path[0] === list : path[0] === list && fields.name === name,
    );
    if (found.length > 0 || isEvery || image === undefined) return found.map(({ path }) => path);
    const path = [list, listAt(spec, [list]).length];
    return this.fits([list], []) && this.add(path, { name, image }) ? [path] : [];
  }

  private fill(path: Path, wanted: Value): void {
    const key = String(path.at(-1));
    const present = valueAt(this.pod.spec, path);
    if (typeof wanted !== 'object' || wanted === null) {
      // To Go, an empty name is no name. An empty label value is a value.
      if (present === undefined || (present === '' && path[0] !== 'nodeSelector')) this.add(path, wanted);
    } else if (!this.fits(path, wanted)) {
      return;
    } else if (INDIVISIBLE.has(key)) {
      if (isEmpty(present) && !isEmpty(wanted)) this.add(path, wanted);
    } else if (Array.isArray(wanted)) {
      const known = new Set(listAt(present, []).map((item) => itemIdentityOf(key, item)));
      for (const item of wanted) {
        if (known.has(itemIdentityOf(key, item))) continue;
        if (this.add([...path, listAt(this.pod.spec, path).length], item)) known.add(itemIdentityOf(key, item));
      }
    } else if (PROBES.includes(key) && isEmpty(present)) {
      if (PROBE_HANDLERS.some((handler) => handler in wanted)) this.add(path, wanted);
    } else {
      const fields = PROBES.includes(key) ? omit(wanted, PROBE_HANDLERS) : wanted;
      for (const [step, field] of Object.entries(fields)) this.fill([...path, step], field);
    }
  }

  private fits(path: Path, wanted: Value): boolean {
    const present = valueAt(this.pod.spec, path);
    if (present === undefined || (Array.isArray(wanted) ? Array.isArray(present) : isFields(present))) return true;
    this.refused.push({
      path,
      reason: `the chart has no ${Array.isArray(wanted) ? 'list' : 'map'} here`,
      isMalformed: true,
    });
    return false;
  }

  private add(path: Path, value: Value): boolean {
    if (valueAt(this.pod.spec, path) === value || isMoot(this.pod, path, value)) return false;
    const reason = objectionTo(this.pod, path, value);
    if (reason !== undefined) {
      this.refused.push({ path: typeof path.at(-1) === 'number' ? path.slice(0, -1) : path, reason });
      return false;
    }
    put(this.pod.spec, path, cloneDeep(value));
    this.additions.push({ path, value });
    return true;
  }
}

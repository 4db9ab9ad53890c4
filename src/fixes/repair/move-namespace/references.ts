// Applies the rules in kubernetes/namespace-references.ts to one mention.
import { memoize } from 'lodash-es';
import { endsWith, type Path } from '../../../findings/path.ts';
import { CA_INJECTION } from '../../../kubernetes/annotations.ts';
import { BOOLEAN_FLAG } from '../../../kubernetes/look-alikes.ts';
import {
  ARGUMENT,
  CLUSTER_OWNED,
  CONTROL_PLANE_ACCOUNT,
  EXCLUSION,
  FIELD_REFERENCES,
  FIXED_VALUES,
  isSystemNamespace,
  NAMESPACE_FLAG,
  NAMESPACE_FLAG_IN_TEXT,
  TEXT_REFERENCES,
  type FieldReference,
} from '../../../kubernetes/namespace-references.ts';
import type { Resource } from '../../resource.ts';
import { standsAsHost } from './hosts.ts';
import { matchAt, type Mention } from './mentions.ts';
import { isForeignValue, isLookAlikeName, previousArgument, wordsAround } from './names.ts';

/** `cluster` is a reference to something of the cluster's own, which stays where it is. */
export type ReferenceVerdict = 'reference' | 'cluster' | 'unsure';

export function fixedValueAt(path: Path): 'label' | 'image' | 'name' | undefined {
  return FIXED_VALUES.find(({ tail }) => endsWith(path, tail))?.is;
}

function followsNamespaceFlag({ text, index, from }: Mention): boolean {
  const { before, after } = NAMESPACE_FLAG_IN_TEXT;
  const [, flag, joint] = (matchAt(after, text, index + from.length) && matchAt(before, text, index)) ?? [];
  return flag !== undefined && !isLookAlikeName(flag) && (joint === '=' || !BOOLEAN_FLAG.test(flag));
}

/** The objects of the stream before any move, as `Kind namespace/name`. */
export type Inventory = ReadonlySet<string>;

export function inventoryOf(resources: readonly Resource[]): Inventory {
  return new Set(resources.map(({ groupKind, id }) => `${groupKind} ${id.namespace}/${id.name}`));
}

/** Judges the mentions in one object. */
export class References {
  /** Every item of a list has the same neighbour, which may be a long list itself. */
  private readonly neighbourFits = memoize(
    (path: Path, pattern: RegExp): boolean => {
      const values = this.resource.typeAt(path) === 'list' ? this.resource.strings(path) : [this.resource.string(path)];
      return values.some((value) => pattern.test(value ?? ''));
    },
    (path) => path.join('\0'),
  );

  constructor(
    private readonly resource: Resource,
    private readonly objects: Inventory,
  ) {}

  judge(mention: Mention): ReferenceVerdict {
    const verdict = mention.text === mention.from ? this.wholeValue(mention) : this.inText(mention);
    const excludes =
      verdict === 'reference' && isSystemNamespace(mention.from) && EXCLUSION.test(wordsAround(this.resource, mention));
    return excludes ? 'unsure' : verdict;
  }

  private wholeValue({ path, from }: Mention): ReferenceVerdict {
    if (this.resource.groupKind === 'Namespace' && path.join('/') === 'metadata/name') return 'reference';
    if (isForeignValue(this.resource, path)) return 'unsure';
    const flag = previousArgument(this.resource, path) ?? '';
    if (NAMESPACE_FLAG.test(flag)) return BOOLEAN_FLAG.test(flag) ? 'unsure' : 'reference';
    const rule = FIELD_REFERENCES.find((candidate) => this.fits(path, candidate));
    if (rule?.selector) return isSystemNamespace(from) ? 'unsure' : 'reference';
    if (!rule || fixedValueAt(path)) return 'unsure';
    return path.at(-1) === 'namespace' && this.namesClusterObject(path, from) ? 'cluster' : 'reference';
  }

  private fits(path: Path, { tail, beside }: FieldReference): boolean {
    return (
      endsWith(path, tail) && (!beside || this.neighbourFits([...path.slice(0, -beside.up), beside.key], beside.fits))
    );
  }

  /** Whether a `namespace` key, with the keys beside it, points at something of the cluster's. */
  private namesClusterObject(path: Path, namespace: string): boolean {
    const { resource } = this;
    const named = (map: Path, kind: string): boolean =>
      this.isClusterOwned(resource.string([...map, 'kind']) ?? kind, namespace, resource.string([...map, 'name']));
    const map = path.slice(0, -1);
    if (map.join('/') !== 'metadata') return named(map, 'Service');
    // A binding works only in the namespace of its Role.
    return named(map, resource.id.kind) || (resource.id.kind === 'RoleBinding' && named(['roleRef'], 'Role'));
  }

  private inText(mention: Mention): ReferenceVerdict {
    const { path, text, index, from } = mention;
    if (fixedValueAt(path)) return 'unsure';
    if (endsWith(path, [CA_INJECTION]) && index === 0 && text[from.length] === '/') return 'reference';
    for (const rule of TEXT_REFERENCES) {
      const after = matchAt(rule.after, text, index + from.length);
      const before = after && matchAt(rule.before, text, index);
      if (!before) continue;
      const name = before[1] ?? after[1];
      if (rule.names && this.isClusterOwned(rule.names, from, name)) return 'cluster';
      if (!rule.isShortHost) return 'reference';
      if (this.objects.has(`Service ${from}/${name}`) && standsAsHost(this.resource, mention)) return 'reference';
    }
    return endsWith(path, ARGUMENT) && followsNamespaceFlag(mention) ? 'reference' : 'unsure';
  }

  private isClusterOwned(kind: string, namespace: string, name = ''): boolean {
    const object = `${kind} ${namespace}/${name}`;
    const isAccount = kind === 'ServiceAccount' && namespace === 'kube-system' && CONTROL_PLANE_ACCOUNT.test(name);
    return CLUSTER_OWNED.has(object) || (isAccount && !this.objects.has(object));
  }
}

// Checks the options that were given, each by itself and against each other.
import type { ClusterOptions } from '../cluster/target.ts';
import type { CrdOptions } from '../crds/split.ts';
import { UsageFailure } from '../findings/failure.ts';
import type { FixOptions } from '../fixes/fix.ts';
import { helmOf, type Caller } from '../hosts/caller.ts';
import { checkedNamespace } from '../hosts/release-namespace.ts';
import type { Scope } from '../kubernetes/scope-table.ts';
import { didYouMean } from './nearest.ts';
import { OPTION_ROWS, type Given } from './option-table.ts';

export interface Options extends FixOptions, CrdOptions, ClusterOptions {
  readonly namespace: string | undefined;
  readonly guard: boolean;
  readonly chained: { readonly program: string; readonly args: readonly string[] } | undefined;
  readonly strict: boolean;
  readonly diff: boolean;
}

export function checkOptions(given: Given, caller: Caller): Options {
  const namespace = given.namespace === undefined ? undefined : checkedNamespace(given.namespace);
  checkValues(given);
  if (given['then-arg']?.length && given.then === undefined)
    throw new UsageFailure('--then-arg needs --then', 'Name the program with --then.');
  if (given['strip-annotation']?.length && given.skip?.includes('strip-annotations')) {
    throw new UsageFailure(
      '--strip-annotation does nothing with --skip strip-annotations',
      'Spare annotations with --keep-annotation instead.',
    );
  }
  return {
    ...crdOptions(given, caller),
    namespace,
    moves: readMoves(given.move ?? []),
    dropNamespace: given['drop-namespace'] ?? false,
    drops: (given.drop ?? []).map(readDrop),
    scopes: new Map((given.scope ?? []).map(readScope)),
    stripAnnotations: given['strip-annotation'] ?? [],
    keepAnnotations: given['keep-annotation'] ?? [],
    protect: given.protect ?? false,
    upgradeApis: given['upgrade-apis'] ?? false,
    skip: given.skip ?? [],
    kubeconfig: given.kubeconfig,
    kubeContext: given['kube-context'],
    guard: !given['no-guard'],
    chained: given.then === undefined ? undefined : { program: given.then, args: given['then-arg'] ?? [] },
    strict: given.strict ?? false,
    diff: given.diff ?? false,
  };
}

function checkValues(given: Given): void {
  for (const [name, row] of OPTION_ROWS.filter(([each, { value }]) => value && each !== 'then-arg')) {
    for (const value of [given[name] ?? []].flat().map(String)) {
      // Terraform passes an argument that it does not know yet as an empty one.
      if (value === '') throw new UsageFailure(`--${name} is empty`, `Write --${name}=${row.value}.`);
      if (row.choices && !row.choices.includes(value)) {
        throw new UsageFailure(
          `--${name} takes ${row.choices.join(', ')}, not ${JSON.stringify(value)}`,
          didYouMean(value, row.choices),
        );
      }
      // The glob library would read it as "all but", and strip or drop nearly everything.
      if (/GLOB|KIND/.test(row.value ?? '') && /(?:^|\/)!/.test(value)) {
        throw new UsageFailure(`--${name} takes no "!"`, 'The only wildcard is "*".');
      }
    }
  }
}

function crdOptions(given: Given, caller: Caller): CrdOptions {
  const { 'crds-out': crdsOut, 'crds-chart': crdsChart, 'crds-from': crdsFrom = [] } = given;
  const stated = (given.crds as CrdOptions['crds'] | undefined) ?? ((crdsOut ?? crdsChart) ? 'omit' : undefined);
  if (crdsFrom.length > 0 && !stated) {
    throw new UsageFailure(
      '--crds-from does not say where the CRDs go',
      'Add --crds MODE, --crds-out PATH or --crds-chart DIR.',
    );
  }
  if (crdsFrom.length > 0 && stated === 'inline' && helmOf(caller)?.commandLine.isOn('skip-crds') === false) {
    throw new UsageFailure(
      'Helm would install its own unrepaired copy of the CRDs first',
      'Give Helm --skip-crds, or use --crds apply.',
    );
  }
  return { crds: stated ?? 'inline', crdsOut, crdsChart, crdsFrom };
}

function readMoves(texts: readonly string[]): Options['moves'] {
  const moves = [...new Set(texts)].map((text) => {
    const [from = '', to] = text.split(/=(.*)/s);
    return { from: checkedNamespace(from), to: to === undefined ? undefined : checkedNamespace(to) };
  });
  const twice = moves.find(({ from }, index) => moves.findIndex((move) => move.from === from) < index);
  if (twice) throw new UsageFailure(`--move sends ${twice.from} to two places`, 'Keep one of the two.');
  return moves;
}

function readDrop(text: string): Options['drops'][number] {
  const [kind, name] = text.split(/\/(.*)/s);
  if (kind && name) return { kind, name };
  throw new UsageFailure(
    `--drop takes KIND/NAME, not ${JSON.stringify(text)}`,
    'Write "*" for any, as in --drop "PodSecurityPolicy/*".',
  );
}

function readScope(text: string): [string, Scope] {
  const [, groupKind, scope] = /^([A-Z][\w-]*(?:\.[a-z0-9.-]+)?)=(Cluster|Namespaced)$/.exec(text) ?? [];
  if (groupKind) return [groupKind, scope as Scope];
  const remedy = 'Write it like --scope ClusterIssuer.cert-manager.io=Cluster.';
  throw new UsageFailure(
    `--scope takes Kind.group=Cluster or Kind.group=Namespaced, not ${JSON.stringify(text)}`,
    remedy,
  );
}

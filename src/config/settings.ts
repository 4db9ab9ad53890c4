// The config as a run uses it: its texts parsed, the files that it names read, and its keys checked against each other.
import { UsageFailure } from '../findings/failure.ts';
import type { FixOptions } from '../fixes/fix.ts';
import { checkedNamespace } from '../kubernetes/release-namespace.ts';
import type { Scope } from '../kubernetes/scope-table.ts';
import { customiseOptionsOf } from './customise.ts';
import type { Options } from './options.ts';
import { patchOptionsOf } from './patches/index.ts';
import { readPatterns, readPinnedValues } from './patterns.ts';
import type { Config, CRD_MODES } from './schema.ts';
import { refuseStandIns } from './stand-in.ts';

export interface CrdOptions {
  readonly crds: (typeof CRD_MODES)[number];
  readonly crdsOut: string | undefined;
  readonly crdsChart: string | undefined;
  readonly crdsFrom: readonly string[];
}

export interface Settings extends FixOptions, CrdOptions {
  readonly release: string | undefined;
  readonly namespace: string | undefined;
  readonly kubeconfig: string | undefined;
  readonly kubeContext: string | undefined;
  readonly guard: boolean;
  readonly chained: { readonly program: string; readonly args: readonly string[] } | undefined;
  readonly strict: boolean;
}

/** `release` is the release's name, where it is known. */
export function settingsOf(options: Options, release?: string): Settings {
  const { config } = options;
  refuseStandIns(options);
  const namespace = config.namespace === undefined ? undefined : checkedNamespace(config.namespace);
  if (config['then-arg']?.length && config.then === undefined)
    throw new UsageFailure('--then-arg needs --then', 'Name the program with --then.');
  if (config['strip-annotation']?.length && config.skip?.includes('strip-annotations')) {
    throw new UsageFailure(
      '--strip-annotation does nothing with --skip strip-annotations',
      'Spare annotations with --keep-annotation instead.',
    );
  }
  return {
    ...crdOptionsOf(config),
    ...patchOptionsOf(options, release),
    ...customiseOptionsOf(options),
    namespace,
    moves: readMoves(config.move ?? []),
    dropNamespace: config['drop-namespace'] ?? false,
    drops: readPatterns('drop', config.drop),
    except: readPatterns('except', config.except),
    recreate: readPatterns('recreate', config.recreate),
    pinned: readPinnedValues(config.pin),
    release: config.release,
    scopes: new Map((config.scope ?? []).map(readScope)),
    stripAnnotations: config['strip-annotation'] ?? [],
    keepAnnotations: config['keep-annotation'] ?? [],
    protect: config.protect ?? false,
    upgradeApis: config['upgrade-apis'] ?? false,
    conform: config.conform ?? false,
    skip: config.skip ?? [],
    kubeconfig: config.kubeconfig,
    kubeContext: config['kube-context'],
    guard: !config['no-guard'],
    chained: config.then === undefined ? undefined : { program: config.then, args: config['then-arg'] ?? [] },
    strict: config.strict ?? false,
  };
}

function crdOptionsOf(config: Config): CrdOptions {
  const { 'crds-out': crdsOut, 'crds-chart': crdsChart, 'crds-from': crdsFrom = [] } = config;
  const stated = config.crds ?? ((crdsOut ?? crdsChart) ? 'omit' : undefined);
  if (crdsFrom.length > 0 && !stated) {
    throw new UsageFailure(
      '--crds-from does not say where the CRDs go',
      'Add --crds MODE, --crds-out PATH or --crds-chart DIR.',
    );
  }
  if (crdsOut === '-' || crdsChart === '-') {
    const remedy = 'Name a path. To print the CRDs alone, use --crds only.';
    throw new UsageFailure(`--crds-${crdsOut === '-' ? 'out' : 'chart'} cannot write to stdout`, remedy);
  }
  return { crds: stated ?? 'inline', crdsOut, crdsChart, crdsFrom };
}

function readMoves(texts: readonly string[]): Settings['moves'] {
  const moves = [...new Set(texts)].map((text) => {
    const [from = '', to] = text.split(/=(.*)/s);
    return { from: checkedNamespace(from), to: to === undefined ? undefined : checkedNamespace(to) };
  });
  const twice = moves.find(({ from }, index) => moves.findIndex((move) => move.from === from) < index);
  if (twice) throw new UsageFailure(`--move sends ${twice.from} to two places`, 'Keep one of the two.');
  return moves;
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

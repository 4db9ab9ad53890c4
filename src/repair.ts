// The part of a run that `check` shares with the filter. It writes nothing and asks no cluster.
import type { Options } from './cli/options.ts';
import { warnOfInstallOrder } from './crds/install-order.ts';
import { splitCrds } from './crds/split.ts';
import { takeInCrds } from './crds/take-in.ts';
import type { Findings } from './findings/finding.ts';
import type { ReleaseNamespace } from './fixes/fix.ts';
import { runFixes } from './fixes/index.ts';
import { helmOf, type Caller } from './hosts/caller.ts';
import { Scopes } from './kubernetes/scopes.ts';
import type { Resource } from './manifest/resource.ts';
import { readStream, resourcesIn, type Part } from './manifest/stream.ts';

/** What every step of a run needs. */
export interface Run {
  readonly options: Options;
  readonly caller: Caller;
  readonly namespace: ReleaseNamespace;
  readonly findings: Findings;
}

export interface Repaired {
  readonly parts: readonly Part[];
  /** The objects that came in, without those of --crds-from. */
  readonly input: readonly Resource[];
  readonly crds: readonly Resource[];
  readonly scopes: Scopes;
}

export function repair(content: Buffer, { options, caller, namespace, findings }: Run): Repaired {
  findings.step = 'read';
  const stream = readStream(content, caller.kind === 'argocd' ? "Helm's output" : 'stdin', findings);
  const input = resourcesIn(stream);

  findings.step = 'crds';
  const added = takeInCrds(options.crdsFrom, input, helmOf(caller), findings);
  const takenIn = resourcesIn(added);
  const resources = [...input, ...takenIn];
  const scopes = new Scopes(resources, options.scopes);

  const warn = (message: string, remedy: string): void => findings.warn(message, remedy);
  runFixes(resources, { options, namespace, scopes, forArgoCd: caller.kind === 'argocd', warn }, findings);

  findings.step = 'crds';
  const crds = splitCrds(resources, takenIn, options, findings);
  // Argo CD puts a CRD ahead of its objects, and retries a sync that a webhook refused.
  if (caller.kind !== 'argocd') warnOfInstallOrder(resources, takenIn);
  return { parts: [...stream, ...added], input, crds, scopes };
}

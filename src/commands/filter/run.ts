import { once } from 'lodash-es';
import type { Target } from '../../cluster/kubeconfig.ts';
import { findTarget } from '../../cluster/target.ts';
import type { Layer, Options } from '../../config/options.ts';
import { WatchedOptions } from '../../config/remembered/record.ts';
import { settingsOf, type Settings } from '../../config/settings.ts';
import type { Failure } from '../../findings/failure.ts';
import type { Findings } from '../../findings/recorder.ts';
import type { Caller } from '../../helm/caller.ts';
import type { ReleaseNamespace } from '../../kubernetes/release-namespace.ts';
import type { Messages } from '../../output/messages.ts';
import type { Invocation } from '../invocation.ts';
import { releaseNamespace } from './namespace.ts';
import { recall } from './remember.ts';

/** What every step of a run needs. */
export interface Run {
  readonly options: Options;
  readonly settings: Settings;
  /** The options as the release is to remember them, if it is. */
  readonly record: string | undefined;
  readonly caller: Caller;
  readonly namespace: ReleaseNamespace;
  readonly findings: Findings;
  readonly messages: Messages;
  /** The cluster, or why it is not known. It is looked for only when a step asks. */
  readonly target: () => Promise<Target | Failure>;
}

export function startRun(invocation: Invocation, layers: readonly Layer[], caller: Caller): Run {
  const { findings, messages, world } = invocation;
  const recalled = recall(invocation, layers, caller);
  const options = new WatchedOptions(invocation.adopt(recalled.layers));
  const settings = settingsOf(options);
  const record = recalled.remembers ? options.record() : undefined;
  const namespace = releaseNamespace(settings.namespace, caller);
  const target = once(() => findTarget(settings, caller, world.env));
  return { options, settings, record, caller, namespace, findings, messages, target };
}

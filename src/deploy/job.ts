// The cluster and the namespace that a command means, a release in them, and the run that works on it.
import { noop } from 'lodash-es';
import { namespaceOfHelm } from '../cluster/helm-namespace.ts';
import { resolveTarget } from '../cluster/kubeconfig.ts';
import { Cluster } from '../cluster/objects.ts';
import type { Layer } from '../config/options.ts';
import { Failure } from '../findings/failure.ts';
import type { CallingHelm } from '../helm/calling-helm.ts';
import { secondsOf } from '../helm/command-line.ts';
import type { ReleaseId } from '../kubernetes/ownership.ts';
import type { Run } from '../pipeline/run.ts';
import { startRun, type Known } from '../pipeline/start.ts';
import type { LeftStep } from '../plan/left-steps.ts';
import { askedHistory } from '../release/asked-history.ts';
import type { History } from '../release/history.ts';
import { Journal } from '../release/journal.ts';
import { ReleaseLock } from '../release/lock.ts';
import { ReleaseStore } from '../release/store.ts';
import { DISK } from '../system/files.ts';
import type { Session } from './session.ts';

const DEFAULT_TIMEOUT_SECONDS = 300;

export interface ReleasePlace {
  readonly cluster: Cluster;
  readonly namespace: string;
}

/** What every step on one release works from. */
export interface Job {
  readonly session: Session;
  readonly cluster: Cluster;
  readonly release: ReleaseId;
  /** Undefined where Helm keeps its releases outside the cluster. */
  readonly store: ReleaseStore | undefined;
  readonly journal: Journal;
  readonly lock: ReleaseLock;
  /** What the journal held when the command began. Only the first call gives it. */
  leftSteps(): Promise<readonly LeftStep[]>;
  /** Helm's --timeout, or its default where that is 0. */
  readonly timeoutSeconds: number;
  /** Reads it anew. */
  history(): Promise<History>;
}

export async function findPlace({ helm, invocation }: Session): Promise<ReleasePlace> {
  try {
    const target = {
      ...resolveTarget(helm.cluster()),
      tell: (text: string): void => invocation.world.stderr.write(text),
    };
    return { cluster: new Cluster(target), namespace: (await namespaceOfHelm(helm)) ?? 'default' };
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.message, "Check Helm's --kubeconfig and --kube-context.")
      : error;
  }
}

export function jobFor(session: Session, { cluster, namespace }: ReleasePlace, name: string): Job {
  const { commandLine, call } = session.helm;
  const store = ReleaseStore.of(cluster, call.env.HELM_DRIVER, namespace, name);
  const release = { name, namespace };
  const journal = new Journal(cluster, release);
  // It is read while Helm starts and renders.
  const reading = [journal.leftSteps()];
  reading[0]?.catch(noop);
  return {
    session,
    cluster,
    store,
    release,
    journal,
    lock: new ReleaseLock(cluster, store?.kind ?? 'Secret', release),
    leftSteps: () => reading.pop() ?? Promise.resolve([]),
    timeoutSeconds: secondsOf(commandLine.value('timeout') ?? '') || DEFAULT_TIMEOUT_SECONDS,
    history: async () => store?.history() ?? askedHistory(await session.callingHelm(commandLine), name),
  };
}

/** The filter's run, with what our own commands do unasked. */
export function startDeployRun({ invocation, layers }: Session, helm: CallingHelm, known: Known): Promise<Run> {
  const remember = (helm.verb === 'install' || helm.verb === 'upgrade') && !invocation.flags.isPostRenderer;
  const defaults: Layer = { given: { conform: true, ...(remember && { remember }) }, files: DISK, isDefault: true };
  return startRun(invocation, [defaults, ...layers], { kind: 'helm', helm }, known);
}

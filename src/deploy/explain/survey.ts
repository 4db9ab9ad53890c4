// Reads what a Helm is waiting for, or was when it stopped.
import { get, memoize, partition } from 'lodash-es';
import { unlessForbidden } from '../../cluster/client.ts';
import { LiveObjects } from '../../cluster/live-objects.ts';
import type { Cluster } from '../../cluster/objects.ts';
import type { ObjectId } from '../../findings/finding.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { VOLUME_CLAIM } from '../../kubernetes/kinds.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { hasReadiness, whyNotGone, whyNotReady } from '../../kubernetes/readiness.ts';
import { isBuiltIn } from '../../kubernetes/scopes.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Placed } from '../../manifest/placed.ts';
import { meetsLeftover } from '../../plan/cures/leftover-hooks.ts';
import { causesOf, causesOfDeleted, type Causes } from './causes.ts';

/** What one Helm has been asked to do. */
export interface Errand {
  /** As hooks name it. */
  readonly verb: string;
  /** With the hooks that it runs. */
  readonly objects: readonly KubeObject[];
  readonly waits: boolean;
  readonly waitsForJobs: boolean;
  readonly started: Date;
}

export interface Holdup {
  readonly id: ObjectId;
  /** `pre-upgrade`, where it is a hook. */
  readonly event?: string;
  readonly state: string;
  /** A hook that Helm will not delete before it runs it again. */
  readonly isInTheWay?: boolean;
  /** Absent for a hook that Helm has deleted. */
  readonly live?: LiveObject;
}

/** The cluster's clock may be behind ours. */
const CLOCK_SKEW_MILLISECONDS = 5000;
const RUNNING_KINDS = ['Job.batch', 'Pod'];

/** One look at the cluster. Each list is read once. */
export class Survey {
  private readonly list = memoize(
    (
      kind: string,
      namespace: string = this.namespace,
      selectors: { labels?: string; fields?: string } = {},
    ): Promise<LiveObject[]> =>
      unlessForbidden(this.cluster.list({ apiVersion: 'v1', kind }, { namespace, ...selectors }), []),
    (...args) => JSON.stringify(args),
  );

  constructor(
    private readonly errand: Errand,
    private readonly cluster: Cluster,
    private readonly namespace: string,
  ) {}

  /** Helm stops at the first stage that fails, so what comes after that says nothing of this run. */
  async holdups(): Promise<Holdup[]> {
    const { verb, objects, waits, waitsForJobs } = this.errand;
    const isLeaving = verb === 'delete';
    const isAwaited = ({ id, groupKind }: KubeObject): boolean =>
      isLeaving || (groupKind === 'Job.batch' ? waitsForJobs : hasReadiness(groupKind) || !isBuiltIn(id));
    const [hooks, others] = partition(objects, isHook);
    const ofHooks = async (event: string): Promise<Holdup[]> =>
      (await this.read(hooks.filter((hook) => runsAt(hook, verb, event)))).flatMap(({ id, live, object }) => {
        const state = live && whyUnfinished(live);
        return state ? { id, event, state, live, isInTheWay: meetsLeftover(object) } : [];
      });
    const ofObjects = async (): Promise<Holdup[]> =>
      (await this.read(waits ? others.filter(isAwaited) : [])).flatMap(({ id, live }) => {
        const state = live && (isLeaving ? whyNotGone : whyNotReady)(live);
        return state ? { id, state, live } : [];
      });
    for (const stage of [(): Promise<Holdup[]> => ofHooks(`pre-${verb}`), ofObjects]) {
      const found = await stage();
      if (found.length > 0) return found;
    }
    return ofHooks(`post-${verb}`);
  }

  /** The hooks that are gone, as one with the policy `hook-failed` is, and that have left warnings in this run. */
  async deletedHooks(): Promise<Holdup[]> {
    const { verb, objects } = this.errand;
    const hooks = objects.filter((hook) => RUNNING_KINDS.includes(hook.groupKind) && eventsOf(hook, verb).length > 0);
    const gone = (await this.read(hooks))
      .filter(({ live }) => !live)
      .map(({ id, object }) => ({
        id,
        event: eventsOf(object, verb).join(', '),
        state: 'it is gone, and so is its log',
      }));
    const causes = await Promise.all(gone.map((holdup) => this.causesOf(holdup)));
    return gone.filter((_, index) => causes[index]?.lines.length);
  }

  async causesOf({ id, live }: Holdup): Promise<Causes> {
    const events = await this.list('Event', id.namespace, { fields: 'type=Warning' });
    const since = new Date(this.errand.started.getTime() - CLOCK_SKEW_MILLISECONDS);
    if (!live) return causesOfDeleted(id.kind, id.name ?? '', events, since);
    const [pods, claims] = await Promise.all([this.podsAround(live), this.list(VOLUME_CLAIM, id.namespace)]);
    return causesOf(live, { pods, claims, events });
  }

  private async podsAround(live: LiveObject): Promise<LiveObject[]> {
    const { namespace, deletionTimestamp } = live.metadata;
    if (live.kind === VOLUME_CLAIM && deletionTimestamp) return this.list('Pod', namespace);
    if (!isBuiltIn(live) || !get(live, 'spec.template')) return [];
    const labels = Object.entries((get(live, 'spec.selector.matchLabels') ?? {}) as Record<string, string>);
    return this.list('Pod', namespace, { labels: labels.map((pair) => pair.join('=')).join(',') || undefined });
  }

  private async read(objects: readonly KubeObject[]): Promise<Placed[]> {
    return new LiveObjects(this.cluster, await this.cluster.served(), this.namespace).placed(objects);
  }
}

function runsAt(hook: KubeObject, verb: string, event: string): boolean {
  return RUNNING_KINDS.includes(hook.groupKind) && eventsOf(hook, verb).includes(event);
}

/** A pod that is a hook must end, where another need only be ready. */
function whyUnfinished(live: LiveObject): string | undefined {
  return whyNotReady(live) ?? (get(live, 'status.phase') === 'Running' ? 'it has not finished' : undefined);
}

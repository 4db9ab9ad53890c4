// Gathers what every pin but pin-secrets must know, and runs them.
import { noop, once, uniq } from 'lodash-es';
import { unlessForbidden } from '../../cluster/client.ts';
import { pinClaimTemplates } from '../../fixes/pin/pin-claim-templates.ts';
import { pinJobs } from '../../fixes/pin/pin-jobs.ts';
import { AUTOSCALER, pinReplicas, rescaled } from '../../fixes/pin/pin-replicas.ts';
import { changedSelectors, pinSelectors } from '../../fixes/pin/pin-selectors/index.ts';
import type { PinFacts, PinResult } from '../../fixes/pin/pin.ts';
import { resourcesOver, type Resource } from '../../fixes/resource.ts';
import { helmOf } from '../../helm/caller.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { LiveObject } from '../../kubernetes/live-object.ts';
import { eventsOf } from '../../manifest/hooks.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { destinationOf } from '../destination.ts';
import { factsFor, runPin, type PinJob } from './job.ts';

/** The pins run in turn, and the reader keeps its answers, so this makes their requests go side by side. */
export function readWorkloadsAhead(job: PinJob): void {
  const pins = [pinJobs, pinClaimTemplates, pinSelectors, ...(keepsCounts(job) ? [pinReplicas] : [])];
  const running = pins.filter(({ name }) => !job.run.settings.skip.includes(name));
  factsFor({ needsLive: (...asked) => running.some((pin) => pin.needsLive(...asked)) }, job).catch(noop);
}

export async function pinWorkloads(job: PinJob): Promise<PinResult[]> {
  const { host, run, objects } = job;
  const revisions = host.revisions?.map((revision) => revision.objects) ?? [];
  const resources = run.findings.step('pins', (recorder) => resourcesOver(objects, recorder));
  const handedOver = (await host.handsOver?.(objects)) ?? new Set<string>();
  const applyMethod = once(async () => (await destinationOf(run)).applyMethod);
  const results = [
    await runPin(pinJobs, job, () => ({ revisions })),
    await runPin(pinClaimTemplates, job, () => ({ handedOver })),
    await runPin(pinSelectors, job, async (facts) => {
      const unseen = changedSelectors(resources, facts).length > 0 ? await unseenHooks(job) : [];
      const earlyHooks = earlyAmong([...objects, ...unseen], job);
      return { revisions, handedOver, earlyHooks, applyMethod: await applyMethod() };
    }),
  ];
  if (!keepsCounts(job)) return results;
  const counts = await runPin(pinReplicas, job, async (facts) => ({
    autoscalers: await autoscalersFor(resources, facts, job),
    earlyHooks: earlyAmong(objects, job),
    applyMethod: await applyMethod(),
  }));
  return [...results, counts];
}

/** Argo CD caches manifests, so a count in them would soon be stale. */
function keepsCounts({ run }: PinJob): boolean {
  return run.caller.kind !== 'argocd';
}

/** Helm 3 sends a post-renderer no hooks. */
async function unseenHooks({ host, run, objects }: PinJob): Promise<readonly KubeObject[]> {
  if (helmOf(run.caller)?.major !== 3 || objects.some(isHook)) return [];
  return (await host.unseenHooks?.()) ?? [];
}

function earlyAmong(objects: readonly KubeObject[], { run }: PinJob): KubeObject[] {
  if (helmOf(run.caller)?.commandLine.isOn('no-hooks')) return [];
  return objects.filter((object) => eventsOf(object, 'upgrade').includes('pre-upgrade'));
}

/** A user who may not list them can still read the release's own. */
async function autoscalersFor(resources: readonly Resource[], facts: PinFacts, job: PinJob): Promise<LiveObject[]> {
  const namespaces = uniq(rescaled(resources, facts).map(({ id }) => id.namespace));
  const list = (namespace: string | undefined): Promise<LiveObject[]> =>
    job.host.reader.cluster.list(AUTOSCALER, { namespace });
  const listed = await unlessForbidden(Promise.all(namespaces.map(list)), undefined);
  if (listed) return listed.flat();
  const own = await factsFor({ needsLive: ({ id }) => id.kind === AUTOSCALER.kind }, job);
  return [...own.live.values()];
}

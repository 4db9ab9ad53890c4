// Gathers what pin-secrets must know, and runs it.
import { compact, map, times } from 'lodash-es';
import type { DrawFacts, OtherRender } from '../../fixes/pin/pin-secrets/facts.ts';
import { countLostValues, drawnWords, isInDoubt, pinSecrets } from '../../fixes/pin/pin-secrets/index.ts';
import { runsAtUpgrade } from '../../fixes/pin/pin-secrets/unseen-hooks.ts';
import type { PinResult } from '../../fixes/pin/pin.ts';
import { resourcesOver } from '../../fixes/resource.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import { drawnPlaces } from '../../secrets/drawn.ts';
import { isSecretObject } from '../../secrets/places.ts';
import { factsFor, type PinJob } from './job.ts';

/** Two letters agree in this many renders once in a billion times, and two digits once in 100,000. */
const MAX_RENDERS = 6;
/** One draw in 31 agrees with its twin in the first or last letter. Among so many, a third render is often needed. */
const MANY_VALUES = 8;

export async function pinDrawnValues(job: PinJob): Promise<PinResult & { drawn: string[] }> {
  const { objects, host, run } = job;
  const isSkipped = run.settings.skip.includes(pinSecrets.name);
  if (isSkipped && !host.showsManifests) return { heldBack: [], drawn: [] };
  return run.findings.step(pinSecrets.name, async (recorder) => {
    let facts = await pastOf(job);
    const lost = isSkipped || !host.revisions ? 0 : countLostValues(objects, facts);
    const isNeeded = !isSkipped && (!host.revisions || lost > 0 || mayChangeUnseenHook(job));
    if (isNeeded || host.showsManifests) facts = await withMoreRenders(lost < MANY_VALUES ? 1 : 2, facts, job);
    if (isNeeded) facts = await withoutDoubt(await withStoredCharts(facts, job), job);
    const drawn = drawnWords(objects, facts);
    return { ...(isNeeded ? pinSecrets.run(resourcesOver(objects, recorder), facts) : { heldBack: [] }), drawn };
  });
}

async function pastOf(job: PinJob): Promise<DrawFacts> {
  const revisions = job.host.revisions?.map(({ objects, hooks }) => [...objects, ...hooks]);
  return { ...(await factsFor(pinSecrets, job)), revisions, storedCharts: [], others: [], now: Date.now() };
}

function mayChangeUnseenHook({ objects, host }: PinJob): boolean {
  const hooks = host.revisions?.[0]?.hooks ?? [];
  return (
    !!host.renderAgain && !objects.some(isHook) && hooks.some((hook) => isSecretObject(hook) && runsAtUpgrade(hook))
  );
}

async function withStoredCharts(facts: DrawFacts, { host }: PinJob): Promise<DrawFacts> {
  const inputs = host.revisions?.map(async (each) => ({ version: each.chart.version, ...(await each.values()) }));
  return { ...facts, storedCharts: await Promise.all(inputs ?? []) };
}

/** They run side by side. */
async function withMoreRenders(count: number, facts: DrawFacts, job: PinJob): Promise<DrawFacts> {
  const renders = compact(await Promise.all(times(count, async () => job.host.renderAgain?.())));
  if (renders.length === 0) return facts;
  const others: OtherRender[] = [];
  for (const { text, unseenHooks } of renders) others.push({ objects: await job.fixAgain(text), unseenHooks });
  const drawing = new Set(drawnPlaces(job.objects, map(others, 'objects')).map(({ object }) => object));
  const { live } = await factsFor({ needsLive: (object) => isSecretObject(object) || drawing.has(object) }, job);
  return {
    ...facts,
    live: new Map([...facts.live, ...live]),
    chart: renders[0]?.chart,
    others: [...facts.others, ...others],
  };
}

async function withoutDoubt(facts: DrawFacts, job: PinJob): Promise<DrawFacts> {
  const renders = facts.others.length + 1;
  if (renders === 1 || renders === MAX_RENDERS || !isInDoubt(job.objects, facts)) return facts;
  const more = await withMoreRenders(1, facts, job);
  return more === facts ? facts : withoutDoubt(more, job);
}

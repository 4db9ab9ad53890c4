// What the stage of one pin is given, and the part that all stages share.
import { uniqBy } from 'lodash-es';
import type { Pin, PinFacts, PinResult } from '../../fixes/pin/pin.ts';
import { resourcesOver } from '../../fixes/resource.ts';
import { objectKey } from '../../kubernetes/object-key.ts';
import type { Scopes } from '../../kubernetes/scopes.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Host } from '../host.ts';
import type { Run } from '../run.ts';

export interface PinJob {
  /** The output so far. The pins edit these objects. */
  readonly objects: readonly KubeObject[];
  readonly scopes: Scopes;
  readonly host: Host;
  readonly run: Run;
  /** Takes another render through the same fixes as the first, and records nothing. */
  fixAgain(text: string): Promise<readonly KubeObject[]>;
}

/** Reads the live objects that the pin asks for. One that the user may not read counts as absent. */
export async function factsFor(pin: Pick<Pin, 'needsLive'>, { objects, scopes, host, run }: PinJob): Promise<PinFacts> {
  const { reader, revisions } = host;
  const place: PinFacts['place'] = (object) => reader.place(object, scopes);
  const all = revisions?.flatMap((revision) => [...revision.objects, ...revision.hooks]);
  const stored = all && uniqBy(all, (object) => objectKey(place(object)));
  const placed = await reader.placed(
    [...objects, ...(stored ?? [])].filter((each) => pin.needsLive(each, revisions !== undefined)),
    scopes,
  );
  const live = new Map(placed.flatMap(({ id, live }) => (live && host.isOurs(live) ? [[objectKey(id), live]] : [])));
  return { options: run.settings, place, live, stored };
}

/** Runs a pin under its own name. `gather` reads what this pin alone must know, and is not called under --skip. */
export async function runPin<Extra>(
  pin: Pin<Extra>,
  job: PinJob,
  gather: (facts: PinFacts) => Extra | Promise<Extra>,
): Promise<PinResult> {
  const { settings, findings } = job.run;
  if (settings.skip.includes(pin.name)) return { heldBack: [] };
  return findings.step(pin.name, async (recorder) => {
    const facts = await factsFor(pin, job);
    return pin.run(resourcesOver(job.objects, recorder), { ...facts, ...(await gather(facts)) });
  });
}

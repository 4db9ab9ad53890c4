// `helm fixup` as a host of the pins.
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { namesRelease, ownerOf } from '../../kubernetes/ownership.ts';
import type { KubeObject } from '../../manifest/object.ts';
import type { Host, Render } from '../../pipeline/host.ts';
import type { Consent } from '../../plan/facts.ts';
import type { Revision } from '../../release/history.ts';
import type { Job } from '../job.ts';
import type { Rendered } from '../render/renderer.ts';
import { chooseHandOvers } from './hand-overs.ts';

export interface DeployHost extends Host {
  /** What `handsOver` has answered. */
  readonly handedOver: ReadonlySet<string>;
}

export function deployHost(
  reader: LiveObjects,
  job: Job,
  consent: Consent,
  revisions: readonly Revision[],
  render?: () => Promise<Rendered>,
): DeployHost {
  const handedOver = new Set<string>();
  const handsOver = async (objects: readonly KubeObject[]): Promise<ReadonlySet<string>> => {
    for (const key of await chooseHandOvers(objects, reader, consent, job)) handedOver.add(key);
    return handedOver;
  };
  const renderAgain = async (): Promise<Render | undefined> => {
    if (!render) return undefined;
    const { text, chart, config } = await render();
    return { text, unseenHooks: [], chart: { version: chart.metadata.version, config, defaults: chart.values } };
  };
  // Helm puts no marks on a hook. An object with none is adopted, or the plan refuses it.
  return {
    reader,
    revisions,
    renderAgain,
    handsOver,
    handedOver,
    showsManifests: job.session.mode === 'diff',
    isOurs: (live) => !ownerOf(live) || namesRelease(live, job.release),
  };
}

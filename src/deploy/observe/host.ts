// `helm fixup` as a host of the pins.
import type { LiveObjects } from '../../cluster/live-objects.ts';
import { namesRelease, ownerOf, type ReleaseId } from '../../kubernetes/ownership.ts';
import type { Host, Render } from '../../pipeline/host.ts';
import type { Revision } from '../../release/history.ts';
import type { Rendered } from '../render/renderer.ts';

export function deployHost(
  reader: LiveObjects,
  release: ReleaseId,
  revisions: readonly Revision[],
  render?: () => Promise<Rendered>,
): Host {
  const renderAgain = async (): Promise<Render | undefined> => {
    if (!render) return undefined;
    const { text, chart, config } = await render();
    return { text, unseenHooks: [], chart: { version: chart.metadata.version, config, defaults: chart.values } };
  };
  // Helm puts no marks on a hook. An object with none is adopted, or the plan refuses it.
  return { reader, revisions, renderAgain, isOurs: (live) => !ownerOf(live) || namesRelease(live, release) };
}

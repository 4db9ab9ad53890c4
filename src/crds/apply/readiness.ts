import { mapInBatches, type Client } from '../../cluster/client.ts';
import type { ResourceList } from '../../cluster/live-objects.ts';
import { Failure, TRY_AGAIN } from '../../findings/failure.ts';
import { someOf } from '../../findings/words.ts';
import { conditionOf, CRDS_PATH, type CrdObject } from './crd-object.ts';

interface AggregatedDiscovery {
  readonly items?: readonly {
    readonly metadata: { readonly name?: string };
    readonly versions?: readonly {
      readonly version: string;
      readonly resources?: readonly { readonly resource: string }[];
    }[];
  }[];
}

/** Helm reads this form where the server has it, and the server fills it apart from the older one. */
const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';
const POLL_MILLISECONDS = 100;

/** Waits until Helm, asking next, would find every kind. */
export async function waitUntilServed(client: Client, names: readonly string[]): Promise<void> {
  for (let waiting = names; waiting.length > 0;) {
    const discovery = await client.send<AggregatedDiscovery>({ path: '/apis', accept: AGGREGATED });
    const ready = await mapInBatches(waiting, (name) => isServed(client, name, discovery));
    waiting = waiting.filter((_, index) => !ready[index]);
    if (waiting.length === 0) return;
    const remedy = 'See its conditions with "kubectl describe crd", then run the same command again.';
    await client.pause(POLL_MILLISECONDS, new Failure(`applied, but not served in time: ${someOf(waiting)}`, remedy));
  }
}

async function isServed(client: Client, name: string, discovery: AggregatedDiscovery): Promise<boolean> {
  const crd = await client.send<CrdObject>({ path: `${CRDS_PATH}/${name}` });
  const obstacle = conditionOf(crd, 'NamesAccepted', 'False') ?? conditionOf(crd, 'Terminating', 'True');
  if (obstacle) throw new Failure(`the CRD ${name} is not served: ${obstacle.message}`, TRY_AGAIN);
  if (!conditionOf(crd, 'Established', 'True')) return false;
  const { spec } = crd;
  const group = discovery.items?.find(({ metadata }) => metadata.name === spec.group);
  for (const version of spec.versions.filter(({ served }) => served)) {
    const aggregated = group?.versions?.find((each) => each.version === version.name)?.resources;
    if (discovery.items && !aggregated?.some(({ resource }) => resource === spec.names.plural)) return false;
    const list = await client.find<ResourceList>({ path: `/apis/${spec.group}/${version.name}` });
    if (!list?.resources.some((resource) => resource.name === spec.names.plural)) return false;
  }
  return true;
}

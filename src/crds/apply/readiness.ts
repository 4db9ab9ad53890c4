import type * as v from 'valibot';
import { mapInBatches, type Client } from '../../cluster/client.ts';
import { AGGREGATED, AGGREGATED_DISCOVERY, RESOURCE_LIST } from '../../cluster/discovery.ts';
import { Failure, TRY_AGAIN } from '../../findings/failure.ts';
import { someOf } from '../../findings/words.ts';
import { conditionOf } from './crd-object.ts';
import { readRequest } from './requests.ts';

type AggregatedDiscovery = v.InferOutput<typeof AGGREGATED_DISCOVERY>;

const POLL_MILLISECONDS = 100;

/** Waits until Helm, asking next, would find every kind. */
export async function waitUntilServed(client: Client, names: readonly string[]): Promise<void> {
  for (let waiting = names; waiting.length > 0;) {
    const discovery = await client.send({ path: '/apis', accept: AGGREGATED, shape: AGGREGATED_DISCOVERY });
    const ready = await mapInBatches(waiting, (name) => isServed(client, name, discovery));
    waiting = waiting.filter((_, index) => !ready[index]);
    if (waiting.length === 0) return;
    const remedy = 'See its conditions with "kubectl describe crd", then run the same command again.';
    await client.pause(POLL_MILLISECONDS, new Failure(`applied, but not served in time: ${someOf(waiting)}`, remedy));
  }
}

async function isServed(client: Client, name: string, discovery: AggregatedDiscovery): Promise<boolean> {
  const crd = await client.send(readRequest(name));
  const obstacle = conditionOf(crd, 'NamesAccepted', 'False') ?? conditionOf(crd, 'Terminating', 'True');
  if (obstacle) throw new Failure(`the CRD ${name} is not served: ${obstacle.message}`, TRY_AGAIN);
  if (!conditionOf(crd, 'Established', 'True')) return false;
  const { spec } = crd;
  const group = discovery.items?.find(({ metadata }) => metadata.name === spec.group);
  for (const version of spec.versions.filter(({ served }) => served)) {
    const aggregated = group?.versions?.find((each) => each.version === version.name)?.resources;
    if (discovery.items && !aggregated?.some(({ resource }) => resource === spec.names.plural)) return false;
    const list = await client.find({ path: `/apis/${spec.group}/${version.name}`, shape: RESOURCE_LIST });
    if (!list?.resources.some((resource) => resource.name === spec.names.plural)) return false;
  }
  return true;
}

// Watches what each Service and NetworkPolicy of a release selects, at every moment.
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { isMatch, sortBy } from 'lodash-es';
import { onTestFinished } from 'vitest';
import type { Scenario } from './plan-scenario.ts';

const PATHS = {
  Pod: '/api/v1/namespaces/NS/pods',
  Service: '/api/v1/namespaces/NS/services',
  NetworkPolicy: '/apis/networking.k8s.io/v1/namespaces/NS/networkpolicies',
};

const isReady = ({ metadata, status }: any) =>
  !metadata.deletionTimestamp &&
  status.conditions?.some((each: any) => each.type === 'Ready' && each.status === 'True');

/** A Service or policy named NAME is meant for the pods with the label `of: NAME`. */
export async function watchSelections({ server, namespace }: Scenario) {
  const [start, events] = [[] as any[], [] as any[]];
  for (const [kind, pattern] of Object.entries(PATHS)) {
    const path = pattern.replace('NS', namespace);
    const { items, metadata }: any = await json(await server.request('GET', path));
    start.push(...items.map((item: any) => ({ ...item, kind })));
    const input = await server.request('GET', `${path}?watch=true&resourceVersion=${metadata.resourceVersion}`);
    createInterface({ input })
      .on('line', (line) => events.push(JSON.parse(line)))
      .on('error', () => undefined);
    onTestFinished(() => void input.destroy());
  }

  /** Replays all changes in the order in which the cluster stored them. */
  function losses(): string[] {
    const objects = new Map(start.map((each) => [each.metadata.uid, each]));
    const found = new Set<string>();
    for (const { type, object } of sortBy(events, (event) => Number(event.object.metadata.resourceVersion))) {
      if (type === 'ERROR') return ['the watch broke'];
      if (type === 'DELETED') objects.delete(object.metadata.uid);
      else objects.set(object.metadata.uid, object);
      const all = [...objects.values()];
      const pods = all.filter((each) => each.kind === 'Pod' && isReady(each));
      for (const { kind, metadata, spec } of all.filter((each) => each.kind !== 'Pod')) {
        const selected = pods.filter((pod) =>
          isMatch(pod.metadata.labels, spec.selector ?? spec.podSelector.matchLabels),
        );
        const isOwn = (pod: any) => pod.metadata.labels.of === metadata.name;
        const lacks =
          kind === 'Service' ? !selected.some(isOwn) : pods.some((pod) => isOwn(pod) && !selected.includes(pod));
        if (lacks) found.add(`${kind} ${metadata.name} lost its pods`);
        if (!selected.every(isOwn)) found.add(`${kind} ${metadata.name} took other pods`);
      }
    }
    return [...found];
  }
  return { losses };
}

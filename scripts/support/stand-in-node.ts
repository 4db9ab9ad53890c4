// Does to pods and claims what a scheduler, a kubelet and a storage driver would. No container runs.
import type { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerAddress } from './server-address.ts';
import { statusOf, type Pod } from './stand-in-pods.ts';

const NODE = 'stand-in';
/** A claim stays Pending if the name of its storage class holds this. */
const UNBOUND = 'unbound';

interface Claim {
  metadata: Pod['metadata'];
  spec: {
    volumeName?: string;
    storageClassName?: string;
    accessModes: string[];
    resources: { requests: { storage: string } };
  };
  status: { capacity?: { storage: string } };
}

export class StandInNode {
  private isStopped = false;
  private readonly watches = new Map<string, IncomingMessage | undefined>();
  private readonly server: ServerAddress;

  constructor(server: ServerAddress) {
    this.server = server;
  }

  /** The node has no address, so the API server dials nothing for a pod's log. */
  async start(): Promise<void> {
    const labels = { 'kubernetes.io/hostname': NODE, 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' };
    const status = { conditions: [{ type: 'Ready', status: 'True' }] };
    await this.write('POST', '/api/v1/nodes', { metadata: { name: NODE, labels }, status });
    void this.watch<Pod>('pods', (pod, path) => this.runPod(pod, path));
    void this.watch<Claim>('persistentvolumeclaims', (claim, path) => this.bindClaim(claim, path));
  }

  stop(): void {
    this.isStopped = true;
    for (const watch of this.watches.values()) watch?.destroy();
  }

  /** One step for each event. The step's own event brings the next. */
  private async runPod(pod: Pod, path: string): Promise<void> {
    const { name, uid, resourceVersion, deletionGracePeriodSeconds } = pod.metadata;
    if (deletionGracePeriodSeconds === 0) return;
    if (deletionGracePeriodSeconds)
      return this.write('DELETE', path, { gracePeriodSeconds: 0, preconditions: { uid } });
    if (!pod.spec.nodeName)
      return this.write('POST', `${path}/binding`, { metadata: { name, uid }, target: { name: NODE } });
    const status = statusOf(pod);
    if (status)
      await this.write('PATCH', `${path}/status?fieldManager=kubelet`, { metadata: { resourceVersion }, status });
  }

  /** The claim gets the name of a volume and the size that it asks for. No PersistentVolume is made. */
  private async bindClaim({ metadata, spec, status }: Claim, path: string): Promise<void> {
    const { storage } = spec.resources.requests;
    if (spec.storageClassName?.includes(UNBOUND) || status.capacity?.storage === storage) return;
    const [part, change] = spec.volumeName
      ? ['/status', { status: { phase: 'Bound', accessModes: spec.accessModes, capacity: { storage } } }]
      : ['', { spec: { volumeName: `pvc-${metadata.uid}` } }];
    const patch = { metadata: { resourceVersion: metadata.resourceVersion }, ...change };
    await this.write('PATCH', `${path}${part}?fieldManager=kube-controller-manager`, patch);
  }

  /** From version 0, a watch starts with every object and waits for no cache. So a broken one is just started again. */
  private async watch<T extends Pod | Claim>(
    plural: string,
    act: (object: T, path: string) => Promise<void>,
  ): Promise<void> {
    while (!this.isStopped) {
      const input = await this.server
        .request('GET', `/api/v1/${plural}?watch=true&resourceVersion=0`)
        .catch(() => undefined);
      this.watches.set(plural, input);
      try {
        for await (const line of input ? createInterface({ input }) : []) {
          const { type, object } = JSON.parse(line) as { type: string; object: T };
          if (this.isStopped) break;
          if (type !== 'ADDED' && type !== 'MODIFIED') continue;
          await act(object, `/api/v1/namespaces/${object.metadata.namespace}/${plural}/${object.metadata.name}`);
        }
      } catch (error) {
        if (!this.isStopped) console.error(`The stand-in node watches ${plural} anew, after: ${String(error)}`);
      }
      input?.destroy();
      await sleep(500, undefined, { ref: false });
    }
  }

  /** An object that has changed or gone meanwhile has a newer event on its way. */
  private async write(method: string, path: string, body: object): Promise<void> {
    const response = await this.server.request(method, path, body);
    const [code = 0, answer] = [response.statusCode, await text(response)];
    if (code >= 300 && code !== 404 && code !== 409)
      console.error(`The stand-in node could not ${method} ${path}: ${answer}`);
  }
}

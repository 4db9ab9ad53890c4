// An API server with the real controllers and a stand-in node: hooks, --wait, rollouts and garbage collection finish.
import type { ChildProcess } from 'node:child_process';
import { ApiServer, end } from './api-server.ts';
import { assertPrivateNetwork } from './private-network.ts';
import { StandInNode } from './stand-in-node.ts';

/** They would wait for a kubelet's heartbeat or for a storage driver. The stand-in does their work. */
const CONTROLLERS_OFF = [
  'node-lifecycle-controller',
  'persistentvolume-binder-controller',
  'persistentvolume-expander-controller',
  'persistentvolume-attach-detach-controller',
];

export class LiveCluster extends ApiServer {
  /** It taints a new node, and only the node lifecycle controller would take that off. */
  protected override readonly admissionOff = ['TaintNodesByCondition'];
  private controllers: ChildProcess | undefined;
  private node: StandInNode | undefined;

  static async startWithoutControllers(extraArgs: readonly string[] = []): Promise<LiveCluster> {
    assertPrivateNetwork();
    return new LiveCluster().boot(extraArgs);
  }

  static override async start(extraArgs: readonly string[] = []): Promise<LiveCluster> {
    const cluster = await LiveCluster.startWithoutControllers(extraArgs);
    return cluster.orStop(() => cluster.startControllers());
  }

  async startControllers(): Promise<void> {
    this.controllers = this.launch('controllers', [
      `--kubeconfig=${this.kubeconfig}`,
      '--secure-port=0',
      '--leader-elect=false',
      `--controllers=*,${CONTROLLERS_OFF.map((name) => `-${name}`).join(',')}`,
      '--kube-api-qps=500',
      '--kube-api-burst=500',
    ]);
    this.node = new StandInNode(this);
    await this.node.start();
    await this.until('controllers', this.controllers, '/api/v1/namespaces/default/serviceaccounts/default');
  }

  async stopControllers(): Promise<void> {
    this.node?.stop();
    await end(this.controllers);
  }

  override async stop(): Promise<void> {
    await Promise.all([this.stopControllers(), super.stop()]);
  }
}

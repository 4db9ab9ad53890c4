// Starting an API server takes five seconds of CPU time, and emptying one takes a fraction of a second.
// So vitest's own process keeps the servers, and lends each to one `describe` at a time.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { ApiServer } from '../../scripts/support/api-server.ts';
import { LiveCluster } from '../../scripts/support/live-cluster.ts';
import { snapshotOf, type Snapshot } from '../../scripts/support/server-snapshot.ts';

export type ServerKind = 'bare' | 'live';

export type PoolRequest =
  { verb: 'borrow'; kind: ServerKind; args: string[] } | { verb: 'kill' | 'resume' | 'giveBack'; folder: string };

interface Kept {
  server: ApiServer;
  kind: ServerKind;
  /** A server with arguments of its own has none, and is lent once. */
  snapshot?: Snapshot;
}

export class ServerPool {
  private readonly all = new Map<string, Kept>();
  private readonly spare: Record<ServerKind, Kept[]> = { bare: [], live: [] };
  private readonly desk = createServer(async (request, response) => {
    const answer = await this.answer((await json(request)) as PoolRequest).catch((error) => ({ error: error.stack }));
    // A worker may block for longer than an idle connection lasts.
    response.setHeader('Connection', 'close').end(JSON.stringify(answer ?? {}));
  });

  /** Gives the address to which the workers send their requests. */
  async listen() {
    await once(this.desk.listen(0, '127.0.0.1'), 'listening');
    // vitest ends at once on Ctrl-C. The signal is sent before `stop` first waits.
    process.on('exit', () => this.all.forEach(({ server }) => void server.stop()));
    return `http://127.0.0.1:${(this.desk.address() as AddressInfo).port}`;
  }

  async close() {
    this.desk.close();
    await Promise.all([...this.all.values()].map(({ server }) => server.stop()));
  }

  private async answer(request: PoolRequest) {
    if (request.verb === 'borrow') {
      const { folder, url, etcdUrl } = (await this.lend(request.kind, request.args)).server;
      return { folder, url, etcdUrl };
    }
    const kept = this.all.get(request.folder)!;
    return request.verb === 'giveBack' ? this.takeBack(kept) : kept.server[request.verb]();
  }

  private async lend(kind: ServerKind, args: string[]): Promise<Kept> {
    const spare = args.length === 0 ? this.spare[kind].pop() : undefined;
    if (!spare) return this.start(kind, args);
    try {
      await spare.server.resume();
      await spare.snapshot!.rewrite();
      await spare.snapshot!.untilKnown();
    } catch (error) {
      console.error(`A test's API server is replaced, since it could not be emptied: ${error}`);
      await spare.server.stop();
      return this.start(kind, args);
    }
    if (spare.server instanceof LiveCluster) await spare.server.startControllers();
    return spare;
  }

  private async start(kind: ServerKind, args: string[]) {
    const server = kind === 'live' ? await LiveCluster.startWithoutControllers(args) : await ApiServer.start(args);
    const kept: Kept = { server, kind };
    this.all.set(server.folder, kept);
    if (args.length === 0) kept.snapshot = await snapshotOf(server);
    if (server instanceof LiveCluster) await server.startControllers();
    return kept;
  }

  private async takeBack(kept: Kept) {
    if (!kept.snapshot) return kept.server.stop();
    // They would make objects anew while the server is emptied.
    if (kept.server instanceof LiveCluster) await kept.server.stopControllers();
    this.spare[kept.kind].push(kept);
  }
}

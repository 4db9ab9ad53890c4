import { ServerAddress } from '../../scripts/support/server-address.ts';
import type { PoolRequest, ServerKind } from './server-pool.ts';

async function ask(request: PoolRequest) {
  const response = await fetch(process.env.TEST_SERVER_POOL!, { method: 'POST', body: JSON.stringify(request) });
  const { error, ...answer }: any = await response.json();
  if (error) throw new Error(error);
  return answer;
}

/** A server of the pool. No other test uses it until `stop` gives it back. */
export class BorrowedServer extends ServerAddress {
  /** Ends the API server at once. etcd keeps its data. */
  async kill() {
    await ask({ verb: 'kill', folder: this.folder });
  }

  async resume() {
    await ask({ verb: 'resume', folder: this.folder });
  }

  async stop() {
    await ask({ verb: 'giveBack', folder: this.folder });
  }
}

/** It holds what a new server holds. A `live` one has the controllers and the stand-in node. */
export async function borrowServer(kind: ServerKind = 'bare', args: string[] = []) {
  const { folder, ...urls } = await ask({ verb: 'borrow', kind, args });
  return Object.assign(new BorrowedServer(folder), urls) as BorrowedServer;
}

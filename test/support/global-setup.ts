import { installTestTools } from '../../scripts/support/tools.ts';
import { ServerPool } from './server-pool.ts';

/** Runs once for each project, in vitest's own process. They all share the first one's pool. */
export default async function setUp() {
  if (process.env.TEST_SERVER_POOL) return undefined;
  installTestTools();
  const pool = new ServerPool();
  process.env.TEST_SERVER_POOL = await pool.listen();
  return async () => {
    delete process.env.TEST_SERVER_POOL;
    await pool.close();
  };
}

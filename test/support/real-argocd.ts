import { afterAll, beforeAll } from 'vitest';
import { applicationOf, ArgoCd } from '../../scripts/support/argocd/index.ts';
import type { Setting } from '../../scripts/support/argocd/processes.ts';
import { args } from './argocd.ts';
import { borrowServer, type BorrowedServer } from './borrowed-server.ts';
import { commitAll } from './git.ts';
import { Sandbox } from './sandbox.ts';
import type { ServerKind } from './server-pool.ts';

/** Argo CD stores no empty list. */
export const plugin = (...parameters: object[]) => ({
  plugin: { name: 'helm-fixup', ...(parameters.length > 0 && { parameters }) },
});
export const withArgs = (...array: string[]) => plugin(args(...array));

/** Commits a folder, and gives a function that makes its Application. */
export function applicationFor(name: string, repository: string, path = '.') {
  const revision = commitAll(repository);
  const application = (source: object, ...syncOptions: string[]) =>
    applicationOf(name, repository, { path, ...source }, ...syncOptions);
  return { application, revision };
}

/** An Argo CD, with a cluster of its own, for the enclosing file. Its ports are fixed, so only one can run at a time. */
export function useArgoCd(setting: Setting, kind: ServerKind = 'bare') {
  const held = {} as { argoCd: ArgoCd; server: BorrowedServer; user: Sandbox };
  beforeAll(async () => {
    held.server = await borrowServer(kind);
    held.user = await Sandbox.create('helm3', held.server, null);
    held.argoCd = new ArgoCd(held.server);
    await held.argoCd.processes.start(setting);
  });
  afterAll(async () => {
    await held.argoCd?.processes.stop();
    await held.server?.stop();
  });
  return held;
}

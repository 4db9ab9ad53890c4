import { defineConfig } from 'vitest/config';
import { BUNDLED_MAIN } from './scripts/support/paths.ts';

const withCluster = { testTimeout: 300_000, hookTimeout: 300_000, globalSetup: 'test/support/global-setup.ts' };

/** Files that .ci/run gives a stage of their own. */
const exclude = process.env.TEST_EXCLUDE?.split(' ') ?? [];

const project = (name: string, options: object) => ({
  test: { name, include: [`test/${name}/*.test.ts`], exclude, setupFiles: 'test/support/isolate.ts', ...options },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('unit', { testTimeout: 60_000 }),
      ...['e2e', 'hosts', 'release'].map((name) => project(name, withCluster)),
      project('corpus', {
        ...withCluster,
        maxConcurrency: 12,
        alias: [{ find: /^.*\/src\/cli\/main\.ts$/, replacement: BUNDLED_MAIN }],
        server: { deps: { external: [/\/corpus\/main\.mjs$/] } },
      }),
    ],
  },
});

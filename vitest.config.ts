import { defineConfig } from 'vitest/config';

const withCluster = { testTimeout: 300_000, hookTimeout: 300_000, globalSetup: 'test/support/install-tools.ts' };

const project = (name: string, options: object) => ({
  test: { name, include: [`test/${name}/*.test.ts`], setupFiles: 'test/support/isolate.ts', ...options },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('unit', { testTimeout: 60_000 }),
      ...['e2e', 'hosts', 'corpus'].map((name) => project(name, withCluster)),
    ],
  },
});

import { defineConfig } from 'vitest/config';

const withCluster = { testTimeout: 300_000, hookTimeout: 300_000, globalSetup: 'test/support/install-tools.ts' };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/*.test.ts'],
          testTimeout: 60_000,
          setupFiles: 'test/support/isolate.ts',
        },
      },
      { test: { name: 'e2e', include: ['test/e2e/*.test.ts'], setupFiles: 'test/support/isolate.ts', ...withCluster } },
      {
        test: {
          name: 'corpus',
          include: ['test/corpus/*.test.ts'],
          setupFiles: 'test/support/isolate.ts',
          ...withCluster,
        },
      },
    ],
  },
});

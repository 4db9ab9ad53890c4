import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CACHE = join(ROOT, '.cache');
export const DIST = join(ROOT, 'dist');
/** The program as the npm package runs it. */
export const LAUNCHER = join(ROOT, 'bin', 'helm-fixup');
export const BINARY = join(DIST, 'helm-fixup');
/** The program that the tests run. TEST_LAUNCHER=1 spares a developer the build of the binary. */
export const PROGRAM = process.env.TEST_LAUNCHER ? LAUNCHER : BINARY;
/** src/cli/main.ts as one module, which the corpus run calls. */
export const BUNDLED_MAIN = join(CACHE, 'corpus', 'main.mjs');
export const RELEASE = join(DIST, 'release');

/** An environment in which Helm and kubectl see nothing of the user's: no kubeconfig, plugins or repositories. */
export function isolatedEnv(home: string): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    GOMAXPROCS: process.env.GOMAXPROCS,
    HOME: home,
    KUBECONFIG: join(home, 'kubeconfig'),
    HELM_CACHE_HOME: join(home, 'helm-cache'),
    HELM_CONFIG_HOME: join(home, 'helm-config'),
    HELM_DATA_HOME: join(home, 'helm-data'),
  };
}

/** Go programs then take about a fifth less CPU time. It is for tests, and would falsify a benchmark. */
export const LESS_GO_GC = { GOGC: '400' };

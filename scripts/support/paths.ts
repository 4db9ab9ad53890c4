import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CACHE = join(ROOT, '.cache');
export const DIST = join(ROOT, 'dist');
/** The program as the npm package runs it. */
export const LAUNCHER = join(ROOT, 'bin', 'helm-fixup');
export const BINARY = join(DIST, 'helm-fixup');
export const RELEASE = join(DIST, 'release');

/** An environment in which Helm and kubectl see nothing of the user's: no kubeconfig, plugins or repositories. */
export function isolatedEnv(home: string): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    HOME: home,
    KUBECONFIG: join(home, 'kubeconfig'),
    HELM_CACHE_HOME: join(home, 'helm-cache'),
    HELM_CONFIG_HOME: join(home, 'helm-config'),
    HELM_DATA_HOME: join(home, 'helm-data'),
  };
}

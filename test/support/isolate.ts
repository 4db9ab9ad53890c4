// Every test file gets a kubeconfig and Helm folders of its own, and its temporary files are removed after it.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { isolatedEnv, LESS_GO_GC } from '../../scripts/support/paths.ts';

const outer = tmpdir();
const home = realpathSync(mkdtempSync(join(outer, 'helm-fixup-test-')));
const { KUBECONFIG, HELM_CACHE_HOME, HELM_CONFIG_HOME, HELM_DATA_HOME } = isolatedEnv(home);
Object.assign(process.env, { KUBECONFIG, HELM_CACHE_HOME, HELM_CONFIG_HOME, HELM_DATA_HOME, TMPDIR: home }, LESS_GO_GC);

afterAll(() => {
  process.env.TMPDIR = outer;
  rmSync(home, { recursive: true, force: true });
});

// What can be checked here of the files that only GitHub or a Docker engine can run.
import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { scripts, version } from '../../package.json';
import { ROOT } from '../../scripts/support/paths.ts';
import { tool } from '../../scripts/support/tools.ts';
import { COMMAND_PLUGIN } from '../../src/helm/plugin.ts';
import { exec, failed, ok } from '../support/exec.ts';
import { example, textOf } from '../support/files.ts';

it('the workflows pass actionlint, and the shell scripts pass shellcheck', async () => {
  const env = { PATH: dirname(tool('shellcheck')) + delimiter + process.env.PATH };
  await ok(
    exec(tool('actionlint'), ['.github/workflows/ci.yml', '.github/workflows/newest-helm.yml'], { cwd: ROOT, env }),
  );
  await ok(
    exec(
      tool('shellcheck'),
      ['scripts/plugin-hook.sh', 'plugin.complete', '.ci/release', '.ci/newest-helm', '.ci/upgrade-cases'],
      {
        cwd: ROOT,
      },
    ),
  );
});

it('a tag that is not the version is not released', async () => {
  expect(await failed(exec(join(ROOT, '.ci/release'), ['v0.0.1']))).toContain(`must be v${version}`);
});

it("the repository's plugin is the one that install-plugin writes, with hooks", () => {
  const written = parse(COMMAND_PLUGIN.manifest(version, 'helm-fixup'));
  expect(parse(textOf(ROOT, 'plugin.yaml'))).toEqual({ ...written, hooks: expect.any(Object) });
  expect(textOf(ROOT, 'plugin.complete')).toBe(COMMAND_PLUGIN.completion);
});

it("the sidecar's Dockerfile names files and a script that exist, and the patch's user", () => {
  const dockerfile = textOf(example('argocd/Dockerfile'));
  const copied = [...dockerfile.matchAll(/^COPY (?!--from)(.*) \S+$/gm)].flatMap(([, files]) => files.split(' '));
  expect(copied).toContain('package-lock.json');
  expect(copied.filter((file) => !existsSync(join(ROOT, file)))).toEqual([]);
  expect(scripts).toHaveProperty([/^RUN npm run (\S+)$/m.exec(dockerfile)![1]]);
  const [sidecar] = parse(textOf(example('argocd/repo-server-patch.yaml'))).spec.template.spec.containers;
  expect(dockerfile).toContain(`\nUSER ${sidecar.securityContext.runAsUser}\n`);
});

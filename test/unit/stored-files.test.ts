// test/stored holds what users may have kept from each release. Those files never change.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LAUNCHER, ROOT } from '../../scripts/support/paths.ts';
import { exec, ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { fixup } from '../support/in-process.ts';

const STORED = join(ROOT, 'test/stored');

describe.each(readdirSync(STORED))('from %s', (release) => {
  function copy() {
    const folder = folderWith();
    cpSync(join(STORED, release), folder, { recursive: true });
    return folder;
  }

  it('the config file works, the CRD chart can be written again, and the report has the same fields', async () => {
    const folder = copy();
    const reportIn = (home: string) => {
      const { version, findings } = JSON.parse(textOf(home, 'out/report.json'));
      const shapeOf = ({ fix, level, object, path, before, after, ...rest }: any) => ({
        fix,
        level,
        object,
        path,
        before,
        after,
        ...Object.fromEntries(Object.keys(rest).map((key) => [key, typeof rest[key]])),
      });
      return { version, findings: findings.map(shapeOf) };
    };
    const { stdout } = await ok(fixup(['--config', join(folder, 'config.yaml')], textOf(folder, 'input.yaml')));
    expect(stdout).toContain('namespace: shop');
    expect(reportIn(folder)).toMatchObject(reportIn(join(STORED, release)));
    expect(readdirSync(join(folder, 'out/chart/templates'))).toEqual(
      readdirSync(join(STORED, release, 'out/chart/templates')),
    );
  });

  it('the installed plugin can be installed over', async () => {
    const plugins = join(copy(), 'plugins');
    await ok(exec(process.execPath, [LAUNCHER, 'install-plugin'], { env: { ...process.env, HELM_PLUGINS: plugins } }));
    expect(textOf(plugins, 'helm-fixup/helm-fixup')).toBe(textOf(LAUNCHER));
  });
});

// test/stored holds what users may have kept from each release. Those files never change.
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { difference } from 'lodash-es';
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
    // What a run finds may get better. A script that reads the report goes by its fields and by the fixes' names.
    const reportIn = (home: string) => {
      const { version, findings } = JSON.parse(textOf(home, 'out/report.json'));
      const fieldsOf = (finding: any) =>
        Object.entries({ ...finding, ...finding.object }).map(([key, value]) => `${key}: ${typeof value}`);
      return [
        `version ${version}`,
        ...new Set(findings.flatMap((each: any) => [each.fix, each.level, ...fieldsOf(each)])),
      ];
    };
    const stored = reportIn(folder);
    rmSync(join(folder, 'out/report.json'));
    const { stdout } = await ok(fixup(['--config', join(folder, 'config.yaml')], textOf(folder, 'input.yaml')));
    expect(stdout).toContain('namespace: shop');
    expect(difference(stored, reportIn(folder))).toEqual([]);
    expect(readdirSync(join(folder, 'out/chart/templates'))).toEqual(
      readdirSync(join(STORED, release, 'out/chart/templates')),
    );
  });

  it('the installed plugin can be installed over', async () => {
    const plugins = join(copy(), 'plugins');
    const folders = readdirSync(plugins);
    await ok(exec(process.execPath, [LAUNCHER, 'install-plugin'], { env: { ...process.env, HELM_PLUGINS: plugins } }));
    for (const folder of folders) expect(textOf(plugins, folder, 'helm-fixup')).toBe(textOf(LAUNCHER));
  });
});

// The archives that "npm run release" has written. .ci/release runs this before they are published.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { version } from '../../package.json';
import { arm64Emulator } from '../../scripts/support/emulator.ts';
import { BINARY, RELEASE } from '../../scripts/support/paths.ts';
import { exec, ok } from '../support/exec.ts';
import { example, folderWith, textOf } from '../support/files.ts';
import { crd } from '../support/objects.ts';
import { HELMS, Sandbox, useCluster } from '../support/sandbox.ts';

const HEADERS = {
  'linux-x64': /^7f454c46.{28}3e00/,
  'linux-arm64': /^7f454c46.{28}b700/,
  'darwin-arm64': /^cffaedfe0c000001/,
  'windows-x64': /^4d5a/,
};

const archiveOf = (platform: string) => `helm-fixup-${version}-${platform}.tar.gz`;

/** The path of the program in one of the archives. */
function unpacked(platform: string) {
  const folder = folderWith();
  execFileSync('tar', ['-xzf', join(RELEASE, archiveOf(platform))], { cwd: folder });
  return join(folder, `helm-fixup/helm-fixup${platform.startsWith('windows') ? '.exe' : ''}`);
}

/** Node's payload in an ELF file is a note that starts with a magic number and flags, of which 2 is the snapshot. */
function hasSnapshot(program: Buffer) {
  const start = Buffer.from('NODE_SEA_BLOB\0\0\0\x20\xda\x43\x01', 'latin1');
  const at = program.indexOf(start);
  return at >= 0 && (program.readUInt32LE(at + start.length) & 2) !== 0;
}

it('the release is an archive for each platform, and their sums', async () => {
  const archives = Object.keys(HEADERS).map(archiveOf).sort();
  expect(readdirSync(RELEASE).sort()).toEqual(['SHA256SUMS', ...archives]);
  const { stdout } = await ok(exec('sha256sum', ['--check', 'SHA256SUMS'], { cwd: RELEASE }));
  expect(
    stdout
      .match(/.*(?=: OK$)/gm)!
      .filter(Boolean)
      .sort(),
  ).toEqual(archives);
});

it.for(Object.entries(HEADERS))('%s has an executable of its format, in a plugin', async ([platform, header]) => {
  const path = unpacked(platform);
  const program = readFileSync(path);
  expect(program.toString('hex', 0, 20)).toMatch(header);
  expect(program.includes('helm-fixup left out every object')).toBe(true);
  if (platform.startsWith('linux')) expect(hasSnapshot(program)).toBe(true);
  for (const helm of HELMS) {
    const user = await Sandbox.create(helm, undefined, null);
    const listed = await ok(user.run('helm', ['plugin', 'list'], { env: { HELM_PLUGINS: dirname(dirname(path)) } }));
    expect(listed.stdout).toMatch(new RegExp(`^fixup\\s+${version}`, 'm'));
  }
});

describe('the arm64 binary', () => {
  const cluster = useCluster('helm3');

  // The snapshot was taken on another processor, with more features.
  it('gives the same bytes under qemu, and reaches a cluster', async () => {
    const [qemu, ...args] = [...arm64Emulator('cortex-a53'), unpacked('linux-arm64')];
    const [options, input] = [['-n', 'shop', '--label=team=web'], textOf(example('shop.rendered.yaml'))];
    expect(await exec(qemu, [...args, ...options], { input })).toEqual(await ok(exec(BINARY, options, { input })));
    const flags = ['--crds=apply', `--kubeconfig=${cluster.server.kubeconfig}`, '--kube-context=admin'];
    await ok(exec(qemu, [...args, ...flags], { input: crd('arm.example') }));
    expect(await cluster.user.live('crd/widgets.arm.example')).toBeDefined();
  });
});

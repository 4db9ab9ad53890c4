// Writes dist/release: an archive for each platform, the Helm 4 plugin's archive, and their checksums.
import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { create } from 'tar';
import { version } from '../package.json';
import { pluginManifest } from '../src/helm/plugin.ts';
import { BINARY, CACHE, DIST, RELEASE, ROOT } from './support/paths.ts';
import { buildStandalone, hostPlatform, nodeFolder, PLATFORMS, type Platform } from './support/standalone.ts';

const NAME = 'helm-fixup';
const STAGE = join(CACHE, 'release');

/** A folder called helm-fixup with the program and its papers. With its plugin.yaml it is also a Helm 4 plugin. */
async function stage(platform: Platform): Promise<string> {
  const folder = join(STAGE, platform, NAME);
  const program = platform.startsWith('win32') ? `${NAME}.exe` : NAME;
  mkdirSync(folder, { recursive: true });
  if (platform === hostPlatform()) copyFileSync(BINARY, join(folder, program));
  else await buildStandalone(platform, join(folder, program));
  writeFileSync(join(folder, 'plugin.yaml'), pluginManifest(version, program));
  copyFileSync(join(ROOT, 'README.md'), join(folder, 'README.md'));
  // Node's licence is the same on every platform, and the package for Windows lacks it.
  const notices = [join(DIST, 'THIRD-PARTY-NOTICES.txt'), join(nodeFolder(hostPlatform()), 'LICENSE')];
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), notices.map((file) => readFileSync(file, 'utf8')).join('\n'));
  return folder;
}

for (const folder of [STAGE, RELEASE]) rmSync(folder, { recursive: true, force: true });
mkdirSync(RELEASE);

for (const platform of Object.keys(PLATFORMS) as Platform[]) {
  const file = join(RELEASE, `${NAME}-${version}-${platform.replace('win32', 'windows')}.tar.gz`);
  create({ file, cwd: dirname(await stage(platform)), gzip: true, portable: true, sync: true }, [NAME]);
  // Helm installs a local archive only under this name.
  if (platform === hostPlatform()) copyFileSync(file, join(RELEASE, `${NAME}-${version}.tgz`));
}
rmSync(STAGE, { recursive: true });

const digestOf = (name: string): string =>
  createHash('sha256')
    .update(readFileSync(join(RELEASE, name)))
    .digest('hex');
const sums = readdirSync(RELEASE).map((name) => `${digestOf(name)}  ${name}\n`);
writeFileSync(join(RELEASE, 'SHA256SUMS'), sums.join(''));
console.error(`Wrote to ${RELEASE}:\n${sums.join('')}`);

// Writes dist/release: an archive for each platform that the arguments name, or else for all, and their checksums.
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { create } from 'tar';
import { version } from '../package.json';
import { COMMAND_PLUGIN } from '../src/helm/plugin.ts';
import { BINARY, CACHE, DIST, RELEASE, ROOT } from './support/paths.ts';
import { buildStandalone, hostPlatform, nodeFolder, PLATFORMS, type Platform } from './support/standalone.ts';

const NAME = 'helm-fixup';
const STAGE = join(CACHE, 'release');
const PLUGIN_FILES = ['plugin.yaml', 'plugin.complete', 'scripts/plugin-hook.sh'];

const [known, asked] = [Object.keys(PLATFORMS), process.argv.slice(2)];
const unknown = asked.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no platform ${unknown}, only ${known.join(', ')}.`);

/** A folder called helm-fixup with the program and its papers. It is also a plugin for Helm 3 and 4. */
async function stage(platform: Platform): Promise<string> {
  const folder = join(STAGE, platform, NAME);
  const isWindows = platform.startsWith('win32');
  const program = isWindows ? `${NAME}.exe` : NAME;
  mkdirSync(folder, { recursive: true });
  if (platform === hostPlatform()) copyFileSync(BINARY, join(folder, program));
  else await buildStandalone(platform, join(folder, program));
  for (const file of ['README.md', ...(isWindows ? [] : PLUGIN_FILES)]) cpSync(join(ROOT, file), join(folder, file));
  // The hooks and the completion need sh.
  if (isWindows) writeFileSync(join(folder, 'plugin.yaml'), COMMAND_PLUGIN.manifest(version, program));
  // Node's licence is the same on every platform, and the package for Windows lacks it.
  const notices = [join(DIST, 'THIRD-PARTY-NOTICES.txt'), join(nodeFolder(hostPlatform()), 'LICENSE')];
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), notices.map((file) => readFileSync(file, 'utf8')).join('\n'));
  return folder;
}

for (const folder of [STAGE, RELEASE]) rmSync(folder, { recursive: true, force: true });
mkdirSync(RELEASE);

for (const platform of (asked.length > 0 ? asked : known) as Platform[]) {
  const file = join(RELEASE, `${NAME}-${version}-${platform.replace('win32', 'windows')}.tar.gz`);
  create({ file, cwd: dirname(await stage(platform)), gzip: true, portable: true, sync: true }, [NAME]);
}
rmSync(STAGE, { recursive: true });

const digestOf = (name: string): string =>
  createHash('sha256')
    .update(readFileSync(join(RELEASE, name)))
    .digest('hex');
const sums = readdirSync(RELEASE).map((name) => `${digestOf(name)}  ${name}\n`);
writeFileSync(join(RELEASE, 'SHA256SUMS'), sums.join(''));
console.error(`Wrote to ${RELEASE}:\n${sums.join('')}`);

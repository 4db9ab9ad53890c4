// The program is two bundles. The proxy clients are the second, so that a run that needs no proxy never reads them.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync, type BuildOptions } from 'esbuild';
import { DIST, ROOT } from './paths.ts';

const PROXY_BUNDLE = join(DIST, 'proxy-agents.cjs');
/** The binary carries the second bundle as an asset, which this loader reads. */
export const BINARY_ASSETS = { [basename(PROXY_BUNDLE)]: PROXY_BUNDLE };
export const ASSET_LOADER = './scripts/entries/proxies-from-asset.cjs';
const PROXY_AGENTS = ['http-proxy-agent', 'https-proxy-agent', 'socks-proxy-agent'];

/** Gives the files that went in. */
function bundle(options: BuildOptions): string[] {
  const { metafile } = buildSync({
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    mainFields: ['module', 'main'],
    logLevel: 'warning',
    ...options,
    metafile: true,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

export function bundleProxyAgents(): string[] {
  const stdin = {
    contents: PROXY_AGENTS.map((name) => `Object.assign(exports, require('${name}'));`).join('\n'),
    resolveDir: ROOT,
  };
  return bundle({ stdin, outfile: PROXY_BUNDLE, minify: true, mainFields: ['main'] });
}

/** `proxyLoader` stands in for those packages, and fetches the second bundle from wherever it is kept. */
export function bundleProgram(entry: string, proxyLoader: string, options: BuildOptions): string[] {
  const alias = {
    ...Object.fromEntries(PROXY_AGENTS.map((name) => [name, proxyLoader])),
    // The build of `yaml` for Node prints its tokens on stdout when LOG_STREAM or LOG_TOKENS is set.
    yaml: './node_modules/yaml/browser/index.js',
  };
  return bundle({ entryPoints: [entry], alias, ...options });
}

/** The licences of the packages that these files belong to. */
export function noticesFor(files: readonly string[]): string {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(ROOT, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
    const texts = readdirSync(join(ROOT, folder)).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    return `${name} ${version} (${license})\n\n${texts.map(read).join('\n')}`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n`);
}

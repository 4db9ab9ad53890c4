// The program is one bundle, and a few that most runs never read. Each byte of the first is paid for at every start.
import crypto from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import * as schemaTable from '../../src/kubernetes/schemas/table.ts';
import { DEPLOY_BUNDLE, DeploySplit } from './deploy-bundle.ts';
import { DIST, ROOT } from './paths.ts';

interface SideBundle {
  readonly file: string;
  readonly entry: string;
  /** The imports that it serves. */
  readonly filter: RegExp;
  readonly exports: readonly string[];
}

function ofPackage(name: string): SideBundle {
  const exports = Object.keys(createRequire(import.meta.url)(name) as object);
  return { file: `${name}.cjs`, entry: name, filter: new RegExp(`^${name}$`), exports };
}

const SIDE_BUNDLES: readonly SideBundle[] = [
  {
    file: 'schema-table.cjs',
    entry: './src/kubernetes/schemas/table.ts',
    filter: /\/table\.ts$/,
    exports: Object.keys(schemaTable),
  },
  ...['http-proxy-agent', 'https-proxy-agent', 'socks-proxy-agent', 'minimatch', 'tar-stream'].map(ofPackage),
];

/** The binary carries the side bundles as assets. */
export const BINARY_ASSETS = Object.fromEntries(SIDE_BUNDLES.map(({ file }) => [file, join(DIST, file)]));

const COMMON: BuildOptions = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  logLevel: 'warning',
  // The build of `yaml` for Node prints its tokens on stdout when LOG_STREAM or LOG_TOKENS is set.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
};

/** Gives the files that went in. */
async function bundle(options: BuildOptions & { outfile: string }): Promise<string[]> {
  const { metafile, outputFiles } = await build({ ...COMMON, ...options, metafile: true, write: false });
  // esbuild leaves wide letters in regular expressions, and V8 takes two bytes for each letter of a script that has one.
  const escape = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  mkdirSync(dirname(options.outfile), { recursive: true });
  writeFileSync(options.outfile, outputFiles[0]?.text.replace(/[\x80-\uffff]/g, escape) ?? '');
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}

export async function bundleSides(): Promise<string[]> {
  const inputs = SIDE_BUNDLES.map(({ file, entry, exports }) => {
    const stdin = { contents: `export { ${exports.join()} } from '${entry}';`, resolveDir: ROOT };
    return bundle({ stdin, outfile: join(DIST, file), minify: true, mainFields: ['main'] });
  });
  return (await Promise.all(inputs)).flat();
}

/** The code of a module that runs the code `load` when one of its exports is first used. */
function standIn(exports: readonly string[], load: string): string {
  return `let loaded;
    for (const name of ${JSON.stringify(exports)}) {
      const get = () => (loaded ??= ${load})[name];
      Object.defineProperty(exports, name, { enumerable: true, get });
    }`;
}

/** It brings 35 of Node's modules, and few runs of the filter make a digest. */
const LATE_CRYPTO: Plugin = {
  name: 'late-crypto',
  setup(builder): void {
    const contents = standIn(Object.keys(crypto), "require('node:module').createRequire(process.execPath)('crypto')");
    builder.onResolve({ filter: /^node:crypto$/ }, ({ path }) => ({ path, namespace: 'late' }));
    builder.onLoad({ filter: /^/, namespace: 'late' }, () => ({ contents }));
  },
};

/** Stands in for each side bundle, and has the function of `loader` read it when an export is first used. */
function onDemand(loader: string): Plugin {
  return {
    name: 'on-demand',
    setup(builder): void {
      for (const { file, filter, exports } of SIDE_BUNDLES) {
        const contents = standIn(exports, `require('${loader}')('${file}')`);
        builder.onResolve({ filter }, () => ({ path: file, namespace: file }));
        builder.onLoad({ filter: /^/, namespace: file }, () => ({ contents, resolveDir: ROOT }));
      }
    },
  };
}

/**
 * picocolors asks process.stdout whether it is a terminal, which we never use. That loads Node's network stack, and makes
 * a pipe non-blocking.
 */
const WITHOUT_STDOUT: Plugin = {
  name: 'without-stdout',
  setup(builder): void {
    builder.onLoad({ filter: /picocolors\.js$/ }, ({ path }) => ({
      contents: `const process = {};\n${readFileSync(path, 'utf8')}`,
    }));
  },
};

/** Writes the program and, beside it, the bundle of the plan. `loader` reads a side bundle. */
export async function bundleProgram(
  entry: string,
  loader: string,
  options: BuildOptions & { outfile: string },
): Promise<string[]> {
  const plugins = [onDemand(loader), WITHOUT_STDOUT];
  const whole = await build({ ...COMMON, entryPoints: [entry], plugins, metafile: true, write: false });
  const split = new DeploySplit(whole.metafile, entry);
  const outfile = join(dirname(options.outfile), DEPLOY_BUNDLE);
  const files = await Promise.all([
    bundle({ entryPoints: [entry], plugins: [...plugins, LATE_CRYPTO, split.inProgram(loader)], ...options }),
    bundle({ stdin: split.entry(), plugins: [split.inSide()], outfile, minify: true }),
  ]);
  return files.flat();
}

/** The licences of the packages that these files belong to. */
export function noticesFor(files: readonly string[]): string {
  const folders = new Set(files.flatMap((file) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(ROOT, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
    const texts = readdirSync(join(ROOT, folder)).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
    return `${name} ${version} (${license})\n\n${texts.map(read).join('\n')}`;
  });
  return notices.join(`\n${'-'.repeat(80)}\n`);
}

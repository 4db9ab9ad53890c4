// A run with no cluster loads nothing of the pins or the plan. They and all that only they use make a side bundle. What it has
// in common with the program it borrows from that, so that there is one `Failure` and one copy of each module's state.
import { posix } from 'node:path';
import type { Metafile, Plugin, StdinOptions } from 'esbuild';
import { ROOT } from './paths.ts';

export const DEPLOY_BUNDLE = 'deploy.cjs';

const OF_THE_PLAN = /^src\/(?:deploy|plan|fixes\/pin|pipeline\/(?:pins|check|hosts))\//;
/** To borrow a package is to keep all of it, so these are bundled twice, each time only in the part that is used. */
const IN_PARTS = /^(?:node_modules\/(?:lodash-es|valibot|diff)\/|package\.json)/;

/** Paths are as in esbuild's metafile: from the root, with forward slashes. */
export class DeploySplit {
  private readonly inMain = new Set<string>();
  /** The files of the side bundle that the program imports. */
  private readonly doors = new Set<string>();
  /** What the side bundle's files import from the program, by the file and the text of the import. */
  private readonly borrowed = new Map<string, string>();

  constructor({ inputs }: Metafile, entry: string) {
    const importsOf = (file: string): Metafile['inputs'][string]['imports'] =>
      (inputs[file]?.imports ?? []).filter(({ external }) => !external);
    for (const file of this.inMain.add(entry)) {
      for (const { path, kind } of importsOf(file)) {
        if (!OF_THE_PLAN.test(path)) this.inMain.add(path);
        else if (kind === 'dynamic-import') this.doors.add(path);
        else throw new Error(`${file} imports ${path}, so the filter would load it. Use import() from a command.`);
      }
    }
    const inSide = new Set(this.doors);
    for (const file of inSide) {
      for (const { path, original = path } of importsOf(file)) {
        if (!this.inMain.has(path) || IN_PARTS.test(path)) inSide.add(path);
        // A stand-in for another side bundle has no file.
        else this.borrowed.set(`${file} ${original}`, path.includes(':') ? bareOrRooted(file, original) : `./${path}`);
      }
    }
  }

  /** The side bundle exports one function. It takes the program's modules, and gives its own. */
  entry(): StdinOptions {
    const contents = `module.exports = (lent) => {
      require('lent').modules = lent;
      return ${tableOf([...this.doors].map((door) => `./${door}`))};
    };`;
    return { contents, resolveDir: ROOT };
  }

  inSide(): Plugin {
    return {
      name: 'borrow',
      setup: (builder): void => {
        builder.onResolve({ filter: /^/ }, ({ path, importer }) => {
          const lent = path === 'lent' ? path : this.borrowed.get(`${rooted(importer)} ${path}`);
          return lent === undefined ? undefined : { path: lent, namespace: 'borrowed' };
        });
        builder.onLoad({ filter: /^/, namespace: 'borrowed' }, ({ path }) => ({
          contents: `module.exports = ${path === 'lent' ? '{}' : `require('lent').modules['${path}']()`};`,
        }));
      },
    };
  }

  /** `loader` reads a side bundle. */
  inProgram(loader: string): Plugin {
    const side = `require('${loader}')('${DEPLOY_BUNDLE}')(${tableOf([...this.borrowed.values()])})`;
    return {
      name: 'lend',
      setup: (builder): void => {
        builder.onResolve({ filter: /^deploy-bundle$/ }, ({ path }) => ({ path, namespace: 'door' }));
        builder.onResolve({ filter: /\/(?:deploy|plan|pins?|check|hosts)\// }, ({ path, importer }) => {
          const file = bareOrRooted(rooted(importer), path);
          return this.doors.has(file.slice(2)) ? { path: file, namespace: 'door' } : undefined;
        });
        builder.onLoad({ filter: /^/, namespace: 'door' }, ({ path }) => ({
          contents: `module.exports = ${path === 'deploy-bundle' ? side : `require('deploy-bundle')['${path}']()`};`,
          resolveDir: ROOT,
        }));
      },
    };
  }
}

/** The code of a table that loads each module when it is asked for. */
function tableOf(modules: readonly string[]): string {
  return `{${[...new Set(modules)].map((module) => `'${module}': () => require('${module}')`).join(',\n')}}`;
}

function rooted(file: string): string {
  return file.slice(ROOT.length).replaceAll('\\', '/').replace(/^\//, '');
}

/** An import as it would be written in a file at the root. */
function bareOrRooted(importer: string, path: string): string {
  return path.startsWith('.') ? `./${posix.join(posix.dirname(importer), path)}` : path;
}

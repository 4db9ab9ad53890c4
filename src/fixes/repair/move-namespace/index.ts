import { once } from 'lodash-es';
import type { Path } from '../../../findings/path.ts';
import { isCrd } from '../../../kubernetes/crd.ts';
import { decodedAt, secretEntries } from '../../../secrets/encoded.ts';
import type { Fix } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { rewriteEncoded } from '../../shared/rewrite-encoded.ts';
import { certifiedServices, warnOfEncoded } from './encoded.ts';
import { Leftovers } from './leftovers.ts';
import { mentionsIn, type Mention, type Moves } from './mentions.ts';
import { inventoryOf, References } from './references.ts';

/** The longest key of an annotation or a label. */
const MAX_KEY_LENGTH = 317;

export const moveNamespace: Fix = {
  name: 'move-namespace',
  run(resources, context) {
    const pairs = context.options.moves.map(({ from, to }) => [from, to ?? context.namespace.required()] as const);
    const moves: Moves = new Map(pairs.filter(([from, to]) => from !== to));
    if (moves.size === 0) return;
    const inventory = inventoryOf(resources);
    const certified = once(() => certifiedServices(resources));
    const unseen = new Set(resources.length > 0 ? moves.keys() : []);
    for (const resource of resources) {
      warnOfEncoded(resource, moves, certified);
      for (const from of moveIn(resource, moves, new References(resource, inventory))) unseen.delete(from);
    }
    for (const from of unseen) {
      context.warn(`nothing mentions the namespace ${from}`, 'Check the spelling in --move, or take the option away.');
    }
  },
};

/** Gives the namespaces whose names it met, as a reference or not. */
function moveIn(resource: Resource, moves: Moves, references: References): Set<string> {
  const names = [...moves.keys()];
  const met = new Set<string>();
  const leftovers = new Leftovers(resource);
  const edits: (() => void)[] = [];
  /** The references in a text. */
  const judged = (path: Path, text: string, warns: boolean): Mention[] => {
    for (const name of names) if (text.includes(name)) met.add(name);
    return mentionsIn(clipped(path), text, moves).filter((mention) => {
      const verdict = references.judge(mention);
      if (verdict === 'unsure' && warns) leftovers.mention(mention);
      return verdict === 'reference';
    });
  };
  resource.walk(names, (path, string) => {
    if (isCrd(resource) && isDefinition(path)) return false;
    // A namespace such as 2024 or `no` is no string until it is quoted.
    const text = string ?? resource.text(path);
    const key = path.at(-1);
    if (typeof key === 'string' && moves.has(key)) {
      leftovers.key(clipped(path), key);
      met.add(key);
    }
    const moving = judged(path, text ?? '', string !== undefined);
    const [first] = moving;
    if (first && string === undefined) edits.push(() => resource.set(path, first.to, summaryOf(moving)));
    else if (first) edits.push(() => resource.rewrite(path, moving, summaryOf(moving)));
    return true;
  });
  for (const path of secretEntries(resource, 'data')) {
    const moving = judged(path, decodedAt(resource, path), true);
    if (moving.length > 0) edits.push(() => rewriteEncoded(resource, path, moving, summaryOf(moving)));
  }
  // Edits wait for the walk, so that every mention is judged by the object as it came.
  for (const edit of edits) edit();
  return met;
}

function summaryOf(moving: readonly Mention[]): string {
  return `moved ${[...new Set(moving.map(({ from, to }) => `${from} to ${to}`))].join(', ')}`;
}

/** Rules go by how a key ends. Tried whole at each mention, a huge key would make the move quadratic. */
function clipped(path: Path): Path {
  return path.map((step) => (typeof step === 'string' ? step.slice(-MAX_KEY_LENGTH) : step));
}

/** Of a CRD's spec, only the conversion webhook names a namespace. The rest describes other objects. */
function isDefinition(path: Path): boolean {
  return path[0] === 'status' || (path[0] === 'spec' && path.length === 2 && path[1] !== 'conversion');
}

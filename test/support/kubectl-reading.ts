import { tool } from '../../scripts/support/tools.ts';
import { exec, ok } from './exec.ts';

export const READ_LOCALLY = ['patch', '--local', '--type', 'merge', '-p', '{}', '-o', 'json'];

/** The objects of a stream as Kubernetes' own YAML reader sees them. It needs no cluster. */
export async function kubectlReads(manifests: string | Buffer): Promise<any[]> {
  const args = [...READ_LOCALLY, '-f', '-'];
  return jsonObjects((await ok(exec(tool('kubectl'), args, { input: manifests }))).stdout);
}

/** kubectl prints several objects one after another, or as a List. */
export function jsonObjects(text: string): any[] {
  const objects = JSON.parse(`[${text.replace(/^}\n(?=\{)/gm, '},')}]`);
  return objects.flatMap((object: any) => (object.kind === 'List' ? object.items : object));
}

export interface Difference {
  path: (string | number)[];
  before: unknown;
  after: unknown;
}

export function differences(before: any, after: any, path: Difference['path'] = []): Difference[] {
  const isTree = (value: unknown) => typeof value === 'object' && value !== null;
  if (!isTree(before) || !isTree(after)) return before === after ? [] : [{ path, before, after }];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    differences(before[key], after[key], [...path, Array.isArray(before) ? Number(key) : key]),
  );
}

/** What the server makes up anew for each request. */
export const isGenerated = ({ path }: Difference) =>
  /uid|creationTimestamp|clusterIP|nodePort|healthCheckNodePort/.test(path.join('/'));

// Finds and reads the kubeconfig files.
import { delimiter, join, resolve } from 'node:path';
import * as v from 'valibot';
import { Failure } from '../../findings/failure.ts';
import type { ClusterChoice } from '../../helm/helm.ts';
import { kindOfPath, readFile } from '../../system/files.ts';
import { isReadOnce } from '../../system/pipes.ts';
import { isYamlText, readData } from '../../yaml/data.ts';
import { refuseCredentials } from './credentials.ts';
import { KUBECONFIG, type Kubeconfig } from './schema.ts';
import { UnknownCluster } from './unknown-cluster.ts';

export interface KubeconfigFile extends Kubeconfig {
  readonly path: string;
}

const GIVEN_TEXT = 'the text of --kubeconfig';

/** The files that Helm and kubectl would read, in order. */
export function kubeconfigsOf({ kubeconfig, env, cwd }: ClusterChoice): string[] {
  if (kubeconfig && isYamlText(kubeconfig)) return [GIVEN_TEXT];
  const standard = join(env.HOME ?? env.USERPROFILE ?? '/', '.kube', 'config');
  const files = kubeconfig ? [kubeconfig] : env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [standard];
  return files.filter(Boolean).map((file) => resolve(cwd, file));
}

/** A kubeconfig that came through a pipe, which Helm has drained. */
export function drainedKubeconfig(helmsChoice: ClusterChoice): string | undefined {
  return kubeconfigsOf(helmsChoice).find(isReadOnce);
}

/** A file that only KUBECONFIG names may be missing. */
export function readKubeconfigs(choice: ClusterChoice): KubeconfigFile[] {
  const { kubeconfig = '', cwd } = choice;
  if (isYamlText(kubeconfig)) {
    const given = readKubeconfig(GIVEN_TEXT, () => Buffer.from(kubeconfig));
    refuseCredentials(given);
    // Only its folder counts, for the paths in it.
    return [{ ...given, path: join(cwd, 'kubeconfig') }];
  }
  return kubeconfigsOf(choice)
    .filter((path) => choice.kubeconfig || kindOfPath(path))
    .map((path) => ({ ...readKubeconfig(path, () => readFile(path)), path }));
}

function readKubeconfig(path: string, read: () => Buffer): Kubeconfig {
  const { success, output, issues } = v.safeParse(KUBECONFIG, firstDocument(path, read) ?? {});
  if (!success) {
    // The issue's own message quotes the value, which may be a credential.
    const field = v.getDotPath(issues[0]);
    const fault = field ? `has no valid ${field}` : 'is no kubeconfig';
    throw new UnknownCluster(
      `${path} ${fault}`,
      'Correct the file. A number, "yes" or "no" that is meant as text needs quotes.',
    );
  }
  for (const list of ['clusters', 'users', 'contexts'] as const) {
    const twice = output[list].map(({ name }) => name).find((name, index, names) => names.indexOf(name) !== index);
    if (twice !== undefined)
      throw new UnknownCluster(`${path} has two ${list} named ${twice}`, 'Rename or remove one.');
  }
  return output;
}

function firstDocument(path: string, read: () => Buffer): unknown {
  try {
    return readData(read(), path).find((document) => document !== null);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { location } = error.site;
    throw new UnknownCluster(
      location ? `${location}: ${error.message}` : error.message,
      'Correct the file or its path.',
    );
  }
}

// --atomic over two steps. Left to itself, Helm would go back only to the first.
import { storedRelease } from '../../helm/stored-release.ts';
import { clusterFlags, type Job } from './job.ts';

export const ATOMIC_FLAGS = ['atomic', 'rollback-on-failure'];

export function isAtomic({ helm }: Job): boolean {
  return ATOMIC_FLAGS.some((name) => helm.commandLine.isOn(name));
}

/** To be called before the first step. The function that it gives says what it undid, if anything. */
export function prepareUndo(job: Job): () => Promise<string | undefined> {
  if (!isAtomic(job)) return () => Promise.resolve(undefined);
  const { request, helmRuns, helm } = job;
  const before = helm.verb === 'upgrade' ? storedRelease(helm)?.revision : undefined;
  const newest = (): string =>
    helm.run(['get', 'all', '--template={{.Release.Version}}', '--', request.release]).stdout.toString();
  const newestBefore = newest();
  return async () => {
    // Helm refuses much before it makes a revision.
    if (newest() === newestBefore) return undefined;
    const [verb, ...operands] =
      before === undefined ? ['uninstall', request.release] : ['rollback', request.release, String(before)];
    const flags = [...clusterFlags(job), ...request.flags.only(['timeout', 'no-hooks']), ...(before ? ['--wait'] : [])];
    const { problem } = await helmRuns.run([verb, ...flags, '--', ...operands], 'both');
    if (problem) return `to undo the first step, helm ${verb} ${problem}`;
    return before === undefined ? 'the release was uninstalled' : `the release was rolled back to revision ${before}`;
  };
}

// Says what a Helm is waiting for while it runs, and what was not ready when it has failed.
import { setTimeout as sleep } from 'node:timers/promises';
import { noop, once, truncate } from 'lodash-es';
import type { Finding } from '../../findings/finding.ts';
import { commandLine, count, describe } from '../../findings/words.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { oneLine } from '../../output/terminal.ts';
import { hiderOf, type Hide } from '../../secrets/hide.ts';
import type { Outcome } from '../../system/programs.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Job } from '../job.ts';
import type { Causes } from './causes.ts';
import { Survey, type Errand, type Holdup } from './survey.ts';

const MOST_OBJECTS = 5;
const MOST_CHARACTERS = 300;
const LOOK_MILLISECONDS = 10_000;
const POLL_MILLISECONDS = 3000;

/** `work` runs Helm with `line`, on `objects` and the hooks among them. Helm's error and exit status stand, whatever we find. */
export async function explaining(
  line: HelmCommandLine,
  objects: readonly KubeObject[],
  job: Job,
  work: () => Promise<Outcome>,
): Promise<Outcome> {
  const { invocation, interruption } = job.session;
  const errand = errandOf(line, objects);
  const survey = (): Survey => new Survey(errand, job.cluster, job.release.namespace);
  const hider = once(() => hiderOf(objects.map((object) => object.get([]) as Fields)));
  const shown: Hide = (text) => truncate(oneLine(hider()(text).replace(/\s+/g, ' ')), { length: MOST_CHARACTERS });
  const over = new AbortController();
  if (invocation.world.stderr.kind === 'terminal')
    showProgress(survey, shown, (text) => invocation.messages.relay(text), over.signal).catch(noop);
  const outcome = await work().finally(() => over.abort());
  if (outcome.status === 0) return outcome;
  const looking = Promise.race([
    findingsOf(survey(), errand, job, shown),
    sleep(LOOK_MILLISECONDS, [], { ref: false }),
  ]);
  invocation.findings.include(await interruption.unlessStopped(looking).catch(() => []));
  invocation.messages.failed(invocation.findings);
  return outcome;
}

function errandOf(line: HelmCommandLine, objects: readonly KubeObject[]): Errand {
  return {
    verb: line.verb === 'uninstall' ? 'delete' : (line.verb ?? ''),
    objects: line.isOn('no-hooks') ? objects.filter((object) => !isHook(object)) : objects,
    waits: line.isOn('wait') && line.value('wait') !== 'hookOnly',
    waitsForJobs: line.isOn('wait-for-jobs'),
    started: new Date(),
  };
}

async function findingsOf(survey: Survey, { verb }: Errand, job: Job, shown: Hide): Promise<Finding[]> {
  const waiting = await survey.holdups();
  const holdups = waiting.length > 0 ? waiting : await survey.deletedHooks();
  const told = holdups.slice(0, MOST_OBJECTS).map(async (holdup): Promise<Finding> => {
    const causes = await survey.causesOf(holdup);
    return {
      fix: 'helm',
      level: 'error',
      subject: { id: holdup.id, source: undefined },
      message: [stateOf(holdup), ...causes.lines].map(shown).join('\n  '),
      remedy: remedyOf(holdup, causes, verb, job),
    };
  });
  const rest = holdups.slice(MOST_OBJECTS).map(({ id }) => describe(id));
  const message = shown(`also not ready: ${count(rest.length, 'object')}, ${rest.join(', ')}`);
  return [
    ...(await Promise.all(told)),
    ...(rest.length > 0 ? [{ fix: 'helm', level: 'error', message } as const] : []),
  ];
}

function stateOf({ event, state }: Holdup): string {
  return event ? `${event} hook: ${state}` : state;
}

function remedyOf(holdup: Holdup, { logs, cannotPull }: Causes, verb: string, job: Job): string | undefined {
  const { id, event, isInTheWay } = holdup;
  const { context } = job.cluster.target;
  const kubectl = (...words: string[]): string =>
    commandLine(['kubectl', ...words, ...(context ? ['--context', context] : [])]);
  // No new chart can mend a hook that is stored.
  if (!(event && cannotPull && (verb === 'delete' || verb === 'rollback')))
    return logs && `See its log: ${kubectl('logs', ...logs)}`;
  const again = 'If the image has moved, run the same command with --image OLD=NEW or --registry HOST.';
  const deletion = kubectl('delete', `${id.kind}/${id.name}`, '-n', id.namespace ?? '');
  return isInTheWay ? `${again} First delete this hook, since Helm will not:\n  ${deletion}` : again;
}

/** Helm writes to the same terminal, and would break into a line that we redraw. So each change gets a line of its own. */
async function showProgress(
  survey: () => Survey,
  shown: Hide,
  say: (text: string) => void,
  signal: AbortSignal,
): Promise<void> {
  for (let last = ''; ;) {
    await sleep(POLL_MILLISECONDS, undefined, { signal });
    const look = survey();
    const [first, ...others] = await look.holdups();
    if (!first) continue;
    const [cause] = (await look.causesOf(first)).lines;
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    const text = shown(`waiting for ${describe(first.id)}${more}: ${stateOf(first)}${cause ? `; ${cause}` : ''}`);
    if (text !== last && !signal.aborted) say(`helm-fixup: ${text}`);
    last = text;
  }
}

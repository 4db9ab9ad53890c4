// Gives Helm the stand-in chart: to install it for real, or to print a dry run.
import { noop, partition } from 'lodash-es';
import { FETCH_FLAGS, valuesFile, VALUES_FLAGS, type HelmCommandLine } from '../../helm/command-line.ts';
import { setUpRelay } from '../../helm/relay.ts';
import { manifestText, markedText, standInChart, valuesText } from '../../helm/stand-in.ts';
import { majorOf } from '../../helm/version.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { listen } from '../../system/channel.ts';
import type { Outcome, RunOptions } from '../../system/programs.ts';
import { signalTree } from '../../system/signals.ts';
import type { Fields } from '../../yaml/value.ts';
import { inMemory, type Rendered } from '../render/renderer.ts';
import type { Session } from '../session.ts';

/** They are about the user's chart and values, and the render has used them up. */
export const CHART_FLAGS = [
  ...VALUES_FLAGS,
  ...FETCH_FLAGS,
  'dependency-update',
  'reuse-values',
  'reset-then-reuse-values',
];

/** Helm refuses a post-renderer's empty output, though it installs a chart that renders nothing. */
const NOTHING = '# The chart rendered no object.\n';

function standInLine(
  { scratch }: Session,
  line: HelmCommandLine,
  rendered: Rendered,
  templates: readonly KubeObject[],
): HelmCommandLine {
  const chart = scratch.writeFolder('chart', standInChart(rendered.chart, templates));
  return line
    .without(CHART_FLAGS)
    .as(line.verb, [rendered.release, chart])
    .with({
      values: valuesFile(scratch.write('config.json', valuesText(rendered.config))),
      'reset-values': line.verb === 'upgrade',
    });
}

/**
 * The manifests come through the relay, so that the release does not store them twice. When Helm runs that, it has read the
 * release's history and has written nothing.
 */
export async function deliver(
  session: Session,
  line: HelmCommandLine,
  rendered: Rendered,
  objects: readonly KubeObject[],
  options: RunOptions,
  beforeWriting: () => Promise<void>,
): Promise<Outcome> {
  const { scratch } = session;
  const major = majorOf(await session.version());
  const [hooks, others] = partition(objects, isHook);
  const relay = setUpRelay(scratch, major);
  // The server has checked each object that changes, and Helm would fetch every schema only to leave the check to the server.
  const [verb = '', ...args] = standInLine(session, line, rendered, major === 3 ? hooks : []).with({
    'disable-openapi-validation': true,
  }).args;
  const listener = await listen(scratch.folder);
  let pid: number | undefined;
  const onStart = (started: number): void => options.onStart?.((pid = started));
  const ended = session.start([verb, ...relay.flags, ...args], { ...options, env: relay.env, onStart });
  try {
    const { name } = rendered.chart.metadata;
    const text = major === 3 ? manifestText(others, name) : markedText(objects, name);
    const asked = await Promise.race([listener.asked, ended]);
    if ('status' in asked) return asked;
    for (const file of ['chart', 'config.json']) scratch.remove(file);
    await beforeWriting();
    asked.answer(text || NOTHING);
    return await ended;
  } catch (error) {
    signalTree(pid, 'SIGKILL');
    await ended.catch(noop);
    throw error;
  } finally {
    listener.close();
  }
}

/** `releases` is what Helm is to take for the history, so that no step of ours need come first. */
export async function showDryRun(
  session: Session,
  line: HelmCommandLine,
  rendered: Rendered,
  objects: readonly KubeObject[],
  releases: Fields[],
): Promise<void> {
  // Helm hides a Secret in the manifest, but would print its template under --output json.
  for (const secret of objects.filter(
    (each) => line.isOn('hide-secret') && each.groupKind === 'Secret' && !isHook(each),
  ))
    for (const key of ['data', 'stringData']) secret.delete([key]);
  const asked = standInLine(session, line, rendered, objects);
  session.pass(await session.ask(asked, { env: inMemory(session, releases), shares: ['stdout', 'stderr'] }));
}

// `template`, and --dry-run=client. Nothing is pinned or planned, since no live object is looked up.
import { attempt, isError, partition } from 'lodash-es';
import { givenIn } from '../../config/options.ts';
import type { Context } from '../../engine/transform.ts';
import { Failure } from '../../findings/failure.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { withListsAsHelmSees } from '../../helm/lists.ts';
import { standInChart, type OtherYaml } from '../../helm/stand-in.ts';
import { REMOVED_APIS } from '../../kubernetes/removed-apis.ts';
import { standaloneText } from '../../manifest/standalone.ts';
import { isFromCrdsFolder, NotAnObject, objectsIn, readStream, type Part } from '../../manifest/stream.ts';
import { enforceStrict } from '../../pipeline/strict.ts';
import { CHART_FLAGS, showDryRun } from '../execute/deliver.ts';
import { findPlace, jobFor, startDeployRun } from '../job.ts';
import { crdsOfRender } from '../render/chart-crds.ts';
import { askToRender, inMemory, Renderer } from '../render/renderer.ts';
import { shape } from '../render/shape.ts';
import type { Session } from '../session.ts';
import { FRESH, startOf } from './install-or-upgrade.ts';
import { checkUsage } from './upgrade.ts';

/** They choose among the objects or say where those go, which is for after the fixes. */
const OUTPUT_FLAGS = ['show-only', 'output-dir', 'skip-tests', 'no-hooks', 'include-crds'];

export async function template(session: Session): Promise<void> {
  const line = session.helm.commandLine;
  const helm = await session.callingHelm(line);
  const run = await startDeployRun(session, helm, { release: { kind: 'absent' } });
  const withCrds = line.isOn('include-crds') || !line.isOn('skip-crds');
  const outcome = await askToRender(
    session,
    line.without(OUTPUT_FLAGS).with({ 'include-crds': withCrds }),
    inMemory(session),
  );
  // Helm may first report a pull, or the update of dependencies.
  const [report = '', printed = ''] = outcome.stdout.toString().split(/(^---$.*)/ms);
  session.pass({
    ...outcome,
    stderr: [outcome.status === 0 && report.trim(), outcome.stderr].filter(Boolean).join('\n'),
  });
  const { parts, otherYaml } = readPrinted(printed);
  const [ofFolders, others] = partition(parts, ({ document }) => isFromCrdsFolder(document.source ?? ''));
  const folders = objectsIn(ofFolders).map((object) => ({ source: object.source ?? '', object }));
  const text = objectsIn(others)
    .map((object) => `---\n# Source: ${object.source}\n${standaloneText(object)}`)
    .join('');

  const cluster = helm.asksCluster ? await run.cluster() : undefined;
  const served = cluster instanceof Failure ? undefined : await cluster?.served();
  // What is piped into kubectl is applied client-side, where taking out one of two duplicates deletes both.
  const isServerSide = givenIn(session.layers).conform === true || line.isOn('server-side');
  const known = { ...assumed(line), ...(served && { served: served.kinds, kubeVersion: served.version }) };
  const shaped = await session.interruption.unlessStopped(
    shape(text, folders, run, { ...known, applyMethod: isServerSide ? 'server-side' : 'client-side' }),
  );
  enforceStrict(run);
  run.findings.step('deliver', () => {
    session.invocation.report();
    shaped.writeFiles();
  });
  run.messages.succeeded(run.findings);

  const [templates, crds] =
    run.settings.crds === 'only'
      ? [[...shaped.fromFolders, ...shaped.objects], []]
      : [shaped.objects, shaped.fromFolders];
  const name = (objectsIn(parts)[0] ?? otherYaml[0])?.source?.split('/')[0] ?? 'chart';
  const head = { metadata: { apiVersion: 'v2', name, version: '0.0.0' }, values: {}, files: new Map(), notes: '' };
  const chart = session.scratch.writeFolder('chart', standInChart(head, [...templates, ...otherYaml], crds));
  const last = line.without(CHART_FLAGS).as('template', [...line.operands.slice(0, -1), chart]);
  session.pass(await session.ask(last, { shares: ['stdout', 'stderr'] }));
}

/** Some charts render settings for other programs, which no fix touches. */
function readPrinted(printed: string): { parts: Part[]; otherYaml: OtherYaml[] } {
  const read = (text: string): Part[] => readStream(withListsAsHelmSees(text), "Helm's output");
  const parts = attempt(read, printed);
  if (!isError(parts)) return { parts, otherYaml: [] };
  const [others, objects] = partition(
    printed.split(/^(?=---\n# Source: )/m),
    (text) => attempt(read, text) instanceof NotAnObject,
  );
  const otherYaml = others.map((text) => {
    const [, source = '', yaml = ''] = /^---\n# Source: ([^\n]*)\n(.*)/s.exec(text) ?? [];
    return { source, yaml };
  });
  return { parts: read(objects.join('')), otherYaml };
}

/** Like Helm, an upgrade still reads its release, and asks which APIs the cluster serves. */
export async function clientDryRun(session: Session): Promise<void> {
  const line = session.helm.commandLine;
  checkUsage(line, false);
  const place = (await session.callingHelm(line)).asksCluster ? await findPlace(session) : undefined;
  const start =
    place && line.verb === 'upgrade' ? await startOf(jobFor(session, place, line.operands[0] ?? '')) : FRESH;
  const renderer = new Renderer(session, line, start.releases, 'client');
  const { outcome, rendered } = await renderer.render();
  if (!rendered) return session.fail(outcome);
  session.pass(outcome);
  const helm = await session.callingHelm(start.helmLine(renderer.line));
  const run = await startDeployRun(session, helm, { release: start.state, cluster: place?.cluster });
  const served = await place?.cluster.served();
  const folders = await crdsOfRender(session, renderer, rendered, served);
  const known = served ? { served: served.kinds, kubeVersion: served.version } : assumed(renderer.line);
  const { objects, writeFiles } = await session.interruption.unlessStopped(shape(rendered.text, folders, run, known));
  enforceStrict(run);
  run.findings.step('deliver', () => {
    session.invocation.report();
    writeFiles();
  });
  run.messages.note(
    'this dry run looks up no live object, so nothing was kept or checked; --dry-run=server and "helm fixup diff" do that',
  );
  run.messages.succeeded(run.findings);
  await showDryRun(session, renderer.line, rendered, objects, start.releases);
}

/** With no cluster to ask: the removed APIs that Helm's --kube-version still has, and those of its --api-versions. */
function assumed(line: HelmCommandLine): Pick<Context, 'served' | 'kubeVersion'> {
  const minorOf = (version: string | undefined): number => Number(version?.match(/\d+/g)?.[1] ?? Infinity);
  const kubeVersion = line.value('kube-version');
  const named = line.values('api-versions').flatMap((list) => list.split(','));
  const remaining = REMOVED_APIS.filter(({ removedIn }) => minorOf(kubeVersion) < minorOf(removedIn));
  return {
    kubeVersion,
    served: new Set([...named, ...remaining.flatMap((api) => api.kinds.map((kind) => `${api.apiVersion}/${kind}`))]),
  };
}

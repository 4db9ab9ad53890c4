// The one place where the user's chart is rendered.
//
// Helm does a dry run with the cluster's capabilities and `lookup`, but with its storage in memory, filled by us. It then
// checks no object against the cluster, so it renders what only our fixes make valid, and no pending revision or removed
// API stops it. It fetches the chart itself, so credentials go only where Helm sends them.
import { join, relative } from 'node:path';
import { uniqueId } from 'lodash-es';
import { Failure } from '../../findings/failure.ts';
import { FETCH_FLAGS, HelmCommandLine } from '../../helm/command-line.ts';
import { withListsAsHelmSees } from '../../helm/lists.ts';
import { setUpRelay } from '../../helm/relay.ts';
import { valuesText, type ChartHead } from '../../helm/stand-in.ts';
import { majorOf } from '../../helm/version.ts';
import { readDryRun, type ReleaseRecord } from '../../release/store.ts';
import { kindOfPath, listFolder, readFile } from '../../system/files.ts';
import type { Outcome } from '../../system/programs.ts';
import type { Fields } from '../../yaml/value.ts';
import type { Session } from '../session.ts';

export interface Rendered {
  readonly release: string;
  /** The manifests and the hooks. */
  readonly text: string;
  readonly chart: ChartHead;
  /** The values that the user gave, or that the upgrade reuses. */
  readonly config: Fields;
}

/** They would change what the stand-in chart loads. */
const NOT_KEPT = /\/|^\.|^(?:requirements|Chart)\.(?:yaml|lock)$/;

/** The environment in which Helm sees only these stored releases, and touches no object. */
export function inMemory({ scratch }: Session, releases: Fields[] = [], name = 'releases.json'): NodeJS.ProcessEnv {
  // Helm splits this at colons, and so at the letter of a drive.
  const file = relative(process.cwd(), scratch.write(name, valuesText(releases)));
  return { HELM_DRIVER: 'memory', HELM_MEMORY_DRIVER_DATA: file };
}

/** Helm 4 reads a manifest's head only after its post-renderer, and tidies `annotations: []` on the way there. */
export async function askToRender(session: Session, line: HelmCommandLine, env: NodeJS.ProcessEnv): Promise<Outcome> {
  const outcome = await session.ask(line, { env });
  if (!outcome.stderr.includes('YAML parse error') || majorOf(await session.version()) === 3) return outcome;
  const relay = setUpRelay(session.scratch, 4, true);
  const [verb = '', ...args] = line.args;
  const again = await session.ask(HelmCommandLine.parse([verb, ...relay.flags, ...args]), {
    env: { ...env, ...relay.env },
  });
  return again.status === 0 ? again : outcome;
}

export class Renderer {
  constructor(
    private readonly session: Session,
    /** After the first render, its chart is a path on this machine. */
    public line: HelmCommandLine,
    /** What Helm is to take for the release's history. */
    private readonly releases: Fields[],
    private readonly dryRun: 'server' | 'client',
  ) {}

  get chartPath(): string {
    return this.line.operands.at(-1) ?? '';
  }

  /** Gives Helm's outcome alone where it failed. After the first, several may run at once. */
  async render(): Promise<{ outcome: Outcome; rendered?: Rendered }> {
    const { session, line } = this;
    const cache = kindOfPath(this.chartPath) && !line.value('repo') ? undefined : await this.privateCache();
    const history = `${uniqueId('releases')}.json`;
    const env = {
      ...inMemory(session, this.releases, history),
      ...(cache && { HELM_REPOSITORY_CACHE: cache, HELM_CONTENT_CACHE: cache }),
    };
    const asked = line.without(['hide-secret', ...(cache ? ['repository-cache', 'content-cache'] : [])]);
    const outcome = await askToRender(
      session,
      asked.with({ 'dry-run': this.dryRun, output: 'json', 'skip-crds': true }),
      env,
    );
    session.scratch.remove(history);
    const archive =
      cache &&
      listFolder(cache, true).find(
        (name) => !/(?:-index\.yaml|\.prov)$/.test(name) && kindOfPath(join(cache, name)) === 'file',
      );
    if (archive)
      this.line = line.without(FETCH_FLAGS).as(line.verb, [...line.operands.slice(0, -1), join(cache, archive)]);
    if (outcome.status !== 0) return { outcome };
    const { preamble, release } = readDryRun(outcome.stdout);
    const stderr = [preamble, outcome.stderr].filter(Boolean).join('\n');
    const rendered = renderedOf(release);
    this.line = this.line
      .without(['generate-name', 'name-template', 'dependency-update'])
      .as(line.verb, [rendered.release, this.chartPath]);
    return { outcome: { ...outcome, stderr }, rendered };
  }

  /** A folder in which we find the chart that Helm has fetched. Helm looks for its repositories' indexes there too. */
  private async privateCache(): Promise<string> {
    const { helm, scratch } = this.session;
    const own =
      this.line.value('repository-cache') ?? (await helm.ask(['env', 'HELM_REPOSITORY_CACHE'])).toString().trim();
    const indexes = kindOfPath(own) ? listFolder(own).filter((name) => name.endsWith('-index.yaml')) : [];
    return scratch.writeFolder('fetched', new Map(indexes.map((name) => [name, readFile(join(own, name))])));
  }
}

function renderedOf(release: ReleaseRecord | undefined): Rendered {
  if (!release)
    throw new Failure(
      'Helm printed no release for its dry run',
      'Check that HELM_BIN, or helm on PATH, is Helm itself.',
    );
  const { name, manifest, hooks, chart, config, info } = release;
  const files = chart.files
    .filter((file) => !NOT_KEPT.test(file.name))
    .map((file) => [file.name, Buffer.from(file.data, 'base64')] as const);
  return {
    release: name,
    text: withListsAsHelmSees(
      manifest + hooks.map((hook) => `---\n# Source: ${hook.path}\n${hook.manifest.replace(/\n?$/, '\n')}`).join(''),
    ),
    chart: {
      metadata: chart.metadata as ChartHead['metadata'],
      values: chart.values,
      files: new Map(files),
      notes: info.notes,
    },
    config,
  };
}

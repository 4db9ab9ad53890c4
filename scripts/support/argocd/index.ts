// A real Argo CD, and what its command line would do to an Application.
import { json } from 'node:stream/consumers';
import { isEqual } from 'lodash-es';
import type { ServerAddress } from '../server-address.ts';
import { ArgoCdProcesses } from './processes.ts';
import { GROUP } from './setup.ts';

export const APPLICATIONS = `/apis/${GROUP}/v1alpha1/namespaces/argocd/applications`;
const REFRESH = 'argocd.argoproj.io/refresh';
const NUDGE_MILLISECONDS = 5000;

export interface Status {
  sync: { status: string; comparedTo?: { source: object } };
  conditions?: { type: string; message: string }[];
  operationState?: {
    phase: string;
    message: string;
    syncResult?: { resources?: { status: string; message: string }[] };
  };
  resources?: { kind: string; name: string; status?: string }[];
}

export interface Application {
  metadata: { name: string; annotations?: Record<string, string> };
  spec: { source: object; syncPolicy?: { syncOptions: string[] } };
  operation?: object;
  status?: Status;
}

/** It deploys to the namespace of its name. */
export function applicationOf(name: string, repository: string, source: object, ...syncOptions: string[]): Application {
  const spec = {
    project: 'default',
    destination: { server: 'https://kubernetes.default.svc', namespace: name },
    source: { repoURL: `file://${repository}`, targetRevision: 'main', path: '.', ...source },
    syncPolicy: { syncOptions: ['CreateNamespace=true', ...syncOptions] },
  };
  return { metadata: { name }, spec };
}

export class ArgoCd {
  readonly processes: ArgoCdProcesses;

  constructor(
    private readonly server: ServerAddress,
    private readonly patienceSeconds = 200,
  ) {
    this.processes = new ArgoCdProcesses(server);
  }

  /** Creates or changes an Application, and gives its status once Argo CD has compared it anew. */
  async compare({ metadata, spec }: Application): Promise<Status> {
    const type = { apiVersion: `${GROUP}/v1alpha1`, kind: 'Application' };
    const created = await this.server.request('POST', APPLICATIONS, { ...type, metadata, spec });
    // A merge patch would otherwise keep the old kind of source beside the new one.
    const source = { helm: null, plugin: null, ...spec.source };
    if (created.resume().statusCode === 409) await this.patch(metadata.name, { metadata, spec: { ...spec, source } });
    return this.refresh(metadata.name);
  }

  /** Syncs as "argocd app sync --prune" does, and gives the status after that. */
  async sync(application: Application): Promise<Status> {
    const { metadata, spec } = application;
    const { conditions } = await this.compare(application);
    if (conditions?.some(({ type }) => type.endsWith('Error'))) throw new Error(JSON.stringify(conditions));
    // Without a garbage collector, a deletion in the foreground would wait for ever.
    const syncOptions = [...(spec.syncPolicy?.syncOptions ?? []), 'PrunePropagationPolicy=background'];
    // With the last operation's state still there, a second sync would delete the hooks and not make them again.
    await this.patch(metadata.name, {
      operation: { sync: { prune: true, syncOptions } },
      status: { operationState: null },
    });
    const { operationState } = await this.statusWhen(metadata.name, ({ operation }) => !operation);
    if (operationState?.phase !== 'Succeeded') throw new Error(JSON.stringify(operationState));
    return this.refresh(metadata.name);
  }

  /** A hard refresh generates the manifests anew. */
  async refresh(name: string, depth: 'normal' | 'hard' = 'normal'): Promise<Status> {
    await this.patch(name, { metadata: { annotations: { [REFRESH]: depth } } });
    return this.statusWhen(
      name,
      ({ metadata, spec, status }) =>
        !metadata.annotations?.[REFRESH] && isEqual(status?.sync?.comparedTo?.source, spec.source),
    );
  }

  /** The controller learns of its own changes by a watch, so its first answer after a sync may be an old one. */
  async settlesAs(name: string, syncStatus: string, seconds = this.patienceSeconds): Promise<void> {
    const isSettled = async (): Promise<boolean> => (await this.refresh(name)).sync.status === syncStatus;
    await this.processes.until(`find ${name} ${syncStatus}`, seconds, isSettled);
  }

  async read(name: string): Promise<Application> {
    return (await json(await this.server.request('GET', `${APPLICATIONS}/${name}`))) as Application;
  }

  private async patch(name: string, patch: object): Promise<void> {
    const { statusCode } = (await this.server.request('PATCH', `${APPLICATIONS}/${name}`, patch)).resume();
    if (statusCode !== 200) throw new Error(`The Application ${name} could not be patched: HTTP ${statusCode}`);
  }

  private statusWhen(name: string, holds: (application: Application) => boolean): Promise<Status> {
    let nudged = Date.now();
    return this.processes.until(`handle ${name}`, this.patienceSeconds, async () => {
      const application = await this.read(name);
      if (holds(application)) return application.status ?? false;
      // Now and then the controller misses a request that comes just after a write of its own. Any later change wakes it.
      if (Date.now() - nudged > NUDGE_MILLISECONDS)
        await this.patch(name, { metadata: { annotations: { nudged: String((nudged = Date.now())) } } });
      return false;
    });
  }
}

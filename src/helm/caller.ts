import { basename } from 'node:path';
import type { Application } from '../kubernetes/tracking.ts';
import { surroundingsOf, type ProcessInfo } from '../system/processes.ts';
import type { World } from '../system/world.ts';
import { CallingHelm, type HelmCall } from './calling-helm.ts';
import { HelmCommandLine } from './command-line.ts';
import { askVersion, majorOf } from './version.ts';

/** Who will take our output. */
export type Caller =
  | { readonly kind: 'helm'; readonly helm: CallingHelm }
  | { readonly kind: 'provider'; readonly version: string | undefined }
  | ({ readonly kind: 'argocd' } & Application)
  /** A file, a terminal, or `check`. */
  | { readonly kind: 'person' }
  /** A pipe, or a Helm that we cannot be sure of. */
  | { readonly kind: 'unknown' };

/** Programs that only start another, by the name that they show. */
const LAUNCHER =
  /^-?(?:(?:ba|da|a|z|k|mk|c|tc|fi)?sh|busybox|env|nice|nohup|time|timeout|stdbuf|sudo|asdf|mise|direnv|npm|npx|pnpm|yarn|volta(?:-shim)?)(?: |$)/;
/** `helm`, `helm3` and `helm-v4.2.0`; not `helmfile` or `helm-diff`. */
const HELM = /^helm(?:[-_.]?v?\d[\w.-]*|[-_.](?:linux|darwin|bin|real)[\w.-]*)?$/;
const PROVIDER = /^terraform-provider-helm(?:_v(\d+\.\d+\.\d+))?/;

export async function findCaller(world: World): Promise<Caller> {
  const chain = await world.ancestors();
  const nearest = starterOf(chain);
  const commandLine = nearest && isHelm(nearest) ? HelmCommandLine.parse(nearest.argv.slice(1)) : undefined;
  if (nearest && commandLine?.value('post-renderer') && /^(?:install|upgrade|template)$/.test(commandLine.verb ?? '')) {
    const call = { ...(await callOf(nearest, world.env)), commandLine, processes: chain.slice(chain.indexOf(nearest)) };
    return { kind: 'helm', helm: new CallingHelm(call) };
  }
  const provider = chain.map(({ executable }) => PROVIDER.exec(basename(executable))).find(Boolean);
  if (provider) return { kind: 'provider', version: provider[1] };
  return { kind: world.stdout.kind === 'pipe' || chain.some(isHelm) ? 'unknown' : 'person' };
}

async function callOf(
  { pid, executable }: ProcessInfo,
  ownEnv: NodeJS.ProcessEnv,
): Promise<Omit<HelmCall, 'commandLine'>> {
  const { env, cwd } = surroundingsOf(pid);
  // Helm 4 runs us as a plugin, and sets this. One that Helm had itself, as under a plugin of Helm 3, tells nothing.
  const plugin = ownEnv.HELM_PLUGIN_NAME;
  const version =
    plugin !== undefined && plugin === env.HELM_PLUGIN_NAME ? await askVersion(executable, { env, cwd }) : undefined;
  return { program: executable, env, cwd, version, major: version ? majorOf(version) : plugin === undefined ? 3 : 4 };
}

/** The nearest ancestor that does more than start another program. */
export function starterOf(chain: readonly ProcessInfo[]): ProcessInfo | undefined {
  return chain.find((ancestor) => !isLauncher(ancestor));
}

export function isHelmfile({ executable }: ProcessInfo): boolean {
  return basename(executable).startsWith('helmfile');
}

export function helmOf(caller: Caller): CallingHelm | undefined {
  return caller.kind === 'helm' ? caller.helm : undefined;
}

function namesOf({ argv, executable }: ProcessInfo): string[] {
  // npm puts its whole command line in its title.
  return [basename(executable), basename(argv[0]?.split(' ')[0] ?? '')];
}

function isLauncher(ancestor: ProcessInfo): boolean {
  return namesOf(ancestor).some((name) => LAUNCHER.test(name));
}

function isHelm(ancestor: ProcessInfo): boolean {
  return namesOf(ancestor).some((name) => HELM.test(name));
}

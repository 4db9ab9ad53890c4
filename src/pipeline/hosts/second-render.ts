// Has the calling Helm render its chart once more.
import type { CallingHelm } from '../../helm/calling-helm.ts';
import type { HelmCommandLine } from '../../helm/command-line.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import { readDryRun } from '../../release/store.ts';
import { readFile } from '../../system/files.ts';
import { runProgram } from '../../system/programs.ts';
import { Scratch } from '../../system/scratch.ts';
import { CAPTURE_FOLDER, captureName } from '../capture.ts';
import type { Render } from '../host.ts';
import type { Invocation } from '../invocation.ts';
import { asPlainHelmRenders } from '../round-trip.ts';

const RENDER_SECONDS = 120;
/** A value of --values or --set-file that Helm has read to its end. */
const READ_ONCE = /(?:^|[=,])(?:-|\/dev\/(?:stdin|fd\/\d+)|\/proc\/[^,]*)(?:,|$)/;
const NOT_REPEATED = ['dependency-update', 'hide-secret', 'debug'];
const OF_TEMPLATE = `api-versions include-crds is-upgrade kube-version name-template output-dir release-name replace
  server-side show-only skip-tests validate`.split(/\s+/);

/** Undefined where the command cannot be repeated. */
export async function renderAgain(helm: CallingHelm, invocation: Invocation): Promise<Render | undefined> {
  const line = helm.commandLine.without(NOT_REPEATED);
  const isReadOnce = ['values', 'set-file'].some((flag) => line.values(flag).some((text) => READ_ONCE.test(text)));
  if (isReadOnce) return undefined;
  const isPreview = helm.verb === 'template';
  // `helm template` tells nothing of the chart and its values, so the upgrade that it stands for is asked too.
  const deploying = isPreview ? line.without(OF_TEMPLATE).as('upgrade', line.operands).with({ install: true }) : line;
  const [rehearsal, preview] = await Promise.all([
    capture(deploying.with({ 'dry-run': 'server', output: 'json' }), helm, invocation),
    isPreview ? capture(line, helm, invocation) : undefined,
  ]);
  const { release } = readDryRun(rehearsal.stdout);
  const { input } = preview ?? rehearsal;
  if (!release || input.length === 0) return undefined;
  const { hooks, chart, config } = release;
  const unseen = helm.major === 3 && !isPreview ? hooks : [];
  return {
    text: (await asPlainHelmRenders(input, { caller: { kind: 'helm', helm } })).toString(),
    unseenHooks: unseen.flatMap(({ manifest }) => objectsIn(readStream(manifest, 'a hook'))),
    chart: { version: chart.metadata.version, config, defaults: chart.values },
  };
}

async function capture(
  line: HelmCommandLine,
  { call: { program, env, cwd } }: CallingHelm,
  invocation: Invocation,
): Promise<{ input: Buffer; stdout: Buffer }> {
  const scratch = new Scratch();
  try {
    const file = scratch.write(captureName(invocation), '');
    const surroundings = { env: { ...env, [CAPTURE_FOLDER]: scratch.folder }, cwd, timeoutSeconds: RENDER_SECONDS };
    const { stdout } = await runProgram(program, line.args, surroundings);
    return { input: readFile(file), stdout };
  } finally {
    scratch.remove();
  }
}

// From a render to the manifests that the host is to get. The filter and `helm fixup` both come through here.
import type { Context, Transformed } from '../engine/transform.ts';
import { Findings } from '../findings/recorder.ts';
import { rewritten, type Manifests } from '../manifest/manifests.ts';
import type { KubeObject } from '../manifest/object.ts';
import { withRecord } from '../remember/attach.ts';
import { chain } from './chain.ts';
import { addChecksumsIfAsked } from './checksums.ts';
import { transformInput } from './context.ts';
import { prepareCrdFiles } from './crds.ts';
import type { AskHooks } from './guard/hooks.ts';
import { withKeptMarks } from './guard/marks.ts';
import type { Host } from './host.ts';
import type { Pinned } from './pins/index.ts';
import type { Run } from './run.ts';

export interface Fixed extends Manifests, Pinned {
  readonly transformed: Transformed;
  /** The names of the CRDs that --crds apply writes apart from the release. */
  readonly appliedApart: ReadonlySet<string | undefined>;
  readonly writeFiles: () => void;
  readonly host: Host | undefined;
}

export interface Fixing {
  /** What the command knows better than the caller can tell. */
  readonly known?: Partial<Context>;
  /** Gives undefined where the cluster is not known, and then no pin runs. */
  readonly findHost?: (objects: readonly KubeObject[]) => Promise<Host | undefined>;
  /** For the guard. */
  readonly unseenHooks?: AskHooks;
}

const NOTHING_PINNED: Pinned = { heldBack: [], drawn: [], inText: (text) => text };

/** Nothing is written here. */
export async function fixManifests(input: Buffer, run: Run, { known = {}, findHost }: Fixing): Promise<Fixed> {
  const { findings } = run;
  const transformed = await transformInput(input, run, known);
  const writeFiles = await findings.step('crds', (recorder) => prepareCrdFiles(transformed, run, recorder));
  const chained = await findings.step('then', () => chain(transformed, run));
  const { scopes, crds } = transformed;

  const { objects } = chained;
  const host = await findings.step('pins', () => findHost?.(objects));
  const pinned = host
    ? await findings.step('pins', async () => {
        const { runPins } = await import('./pins/index.ts');
        return runPins({ objects, scopes, host, run, fixAgain: (text) => fixUnheard(text, run, known) });
      })
    : NOTHING_PINNED;

  addChecksumsIfAsked(objects, run);

  const appliedApart = new Set(run.settings.crds === 'apply' ? crds.map(({ id }) => id.name) : []);
  const marking = { input: transformed.input, scopes, before: known.stored, appliedApart };
  const marked = await findings.step('protect-data', (recorder) =>
    withKeptMarks(host || run.settings.checksums ? rewritten(chained) : chained, marking, run, recorder),
  );
  const recorded = findings.step('remember', (recorder) => withRecord(marked, run, recorder));
  return { ...recorded, ...pinned, transformed, appliedApart, writeFiles, host };
}

/** The same fixes, with no finding recorded and no pin. */
export async function fixUnheard(
  text: string,
  given: Run,
  known: Partial<Context> = {},
): Promise<readonly KubeObject[]> {
  const run = { ...given, findings: new Findings(false) };
  return (await chain(await transformInput(Buffer.from(text), run, known), run)).objects;
}

// Gathers what the fix for random passwords needs: a second render, and the live Secrets.
import { isEqual, uniqBy } from 'lodash-es';
import type { Recorder } from '../findings/recorder.ts';
import type { ObjectGlob } from '../manifest/drops.ts';
import { resourcesOver } from '../manifest/resource.ts';
import { objectsIn, readStream, writeStream } from '../manifest/stream.ts';
import { isNamed } from '../plan/fixed-fields.ts';
import { keepPasswords, mayHaveDrawn } from '../plan/passwords/index.ts';
import type { Step } from '../plan/steps.ts';
import type { LiveObjects } from './observe.ts';
import type { Rendered } from './render.ts';
import { kindAndName } from './shape.ts';
import type { Start } from './start.ts';

export interface PasswordJob {
  readonly start: Start;
  readonly reader: LiveObjects;
  readonly recreate: readonly ObjectGlob[];
  renderAgain(): Promise<Rendered>;
}

export async function withPasswordsKept(
  rendered: Rendered,
  job: PasswordJob,
  recorder: Recorder,
): Promise<{ rendered: Rendered; told: Step[] }> {
  const { start, reader } = job;
  const { namespace } = reader;
  const revisions = [start.isRepeat ? start.last : undefined, start.base].flatMap((each) => each ?? []);
  const [latest = [], ...older] = revisions.map(({ objects, hooks }) => [...objects, ...hooks]);
  const known = new Set(latest.map(kindAndName));
  const previous = [...latest, ...older.flat().filter((each) => !known.has(kindAndName(each)))];
  const parts = readStream(rendered.text, "Helm's output");
  const next = objectsIn(parts);
  if (!mayHaveDrawn(next, previous, namespace)) return { rendered, told: [] };
  const secrets = await reader.placed([...previous, ...next].filter(({ groupKind }) => groupKind === 'Secret'));
  const live = uniqBy(
    secrets.flatMap((each) => each.live ?? []),
    'metadata.uid',
  ).flatMap((each) => objectsIn(readStream(JSON.stringify(each), 'a live Secret')));
  if (previous.length + live.length === 0) return { rendered, told: [] };

  const { inText } = keepPasswords({
    next: resourcesOver(next, recorder),
    again: objectsIn(readStream((await job.renderAgain()).text, "Helm's output")),
    previous,
    live,
    namespace,
    isRecreated: (id) => isNamed(job.recreate, id),
    keepsCertificates: await isSameCommand(start, rendered),
  });
  const edited = next.filter(({ document }) => document.edited);
  return {
    rendered: {
      ...rendered,
      text: writeStream(parts).join(''),
      chart: { ...rendered.chart, notes: inText(rendered.chart.notes) },
    },
    told: edited.map((object) => ({
      do: 'tell',
      id: reader.place(object),
      why: "keeps the release's password, where the chart drew a new one",
    })),
  };
}

/** Another chart or other values may put other names into a certificate. */
async function isSameCommand({ isRepeat, last }: Start, { chart, config }: Rendered): Promise<boolean> {
  if (!isRepeat || !last || last.chart.version !== chart.metadata.version) return false;
  return isEqual((await last.values()).config, config);
}

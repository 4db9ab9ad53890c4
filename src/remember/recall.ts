// Settles a run's options: those that it is given, over those that the release remembers.
import { partition } from 'lodash-es';
import { isGiven, optionsOf, refuseNulls, type Layer, type Options } from '../config/options.ts';
import { OPTION_ROWS, type OptionName } from '../config/schema.ts';
import { settingsOf, type Settings } from '../config/settings.ts';
import { Failure } from '../findings/failure.ts';
import type { ReleaseState, StoredRelease } from '../release/history.ts';
import { changesBetween, type OptionChanges } from './changes.ts';
import { recordedLayersOf, NOTHING, START_AFRESH, usedIn, writeRecord, type Remembered } from './format.ts';
import { findRecord, type Found } from './history.ts';
import { advise, noteChanges, noteIdleRemovals, noteOverruled, noteReuse, type Audience } from './recall-notes.ts';
import { isEmptyRecord, recordOf } from './record.ts';
import { filledIn, hasStandIn } from './withheld.ts';

export interface Settled {
  readonly options: Options;
  readonly settings: Settings;
  /** The options as the release is to remember them, if it is to hold a record. */
  readonly record: string | undefined;
  /** How they differ from those that it remembered. */
  readonly optionChanges: OptionChanges;
}

/** `release` is its name, where that is known. */
export async function settleOptions(
  audience: Audience & { adopt(layers: readonly Layer[]): Options },
  given: readonly Layer[],
  state: ReleaseState,
  release: string | undefined,
): Promise<Settled> {
  const { config } = optionsOf(given);
  // Someone who never asked for this must not be stopped by a release that cannot be read.
  if (state.kind === 'unreadable' && config.remember && !config['reset-options']) throw state.failure;
  const found = state.kind === 'stored' ? await findOrWarn(state, audience) : undefined;
  const reused = config['reset-options'] ? undefined : found;
  const filled = found && given.some(hasStandIn) ? given.map((layer) => filledIn(layer, optionsIn(found))) : given;
  const layers = reused ? withRemembered(filled, reused, audience) : filled;
  refuseNulls(layers);
  const options = audience.adopt(layers);
  const settings = settingsOf(options, release);
  for (const layer of filled) noteIdleRemovals(layer, layers.slice(0, layers.indexOf(layer)), audience);

  const after = (config.remember ?? reused !== undefined) ? recordOf(layers, release) : NOTHING;
  // An empty record tells a later run that the options were given up, and not lost to a plain upgrade.
  const record = found || !isEmptyRecord(after) ? writeRecord(after) : undefined;
  const optionChanges =
    record === undefined || release === undefined
      ? { added: [], dropped: [] }
      : changesBetween(found?.legible ?? NOTHING, after);
  noteChanges(optionChanges, audience);
  return { options, settings, record, optionChanges };
}

async function findOrWarn(state: StoredRelease, { findings }: Audience): Promise<Found | undefined> {
  try {
    return await findRecord(state);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const message = `cannot look for options in the earlier revisions: ${error.message}`;
    findings.step('options', (recorder) => recorder.warn(message, 'If the release had any, give them again.'));
    return undefined;
  }
}

function optionsIn(found: Found): Options {
  return optionsOf(recordedLayersOf(found.read().remembered, found.origin));
}

/** New config files take the place of the remembered ones. New flags lie on top of the remembered ones. */
function withRemembered(given: readonly Layer[], found: Found, audience: Audience): Layer[] {
  const { remembered, ignored } = found.read();
  const [defaults, own] = partition(given, ({ isDefault }) => isDefault);
  const [files, flags] = partition(own, ({ isConfig }) => isConfig);
  const [oldConfig, oldFlags] = recordedLayersOf(remembered, found.origin);
  const kept = files.length > 0 ? { ...remembered, config: NOTHING.config } : remembered;
  refuseOmission(kept, optionsOf(own), found.revision);
  audience.findings.step('options', (recorder) => {
    for (const name of ignored) {
      const message = `${found.origin} name --${name}, which is never taken from a release`;
      recorder.warn(message, 'Find out who edited the release.');
    }
  });

  const layers = [...defaults, ...(files.length > 0 ? files : [oldConfig]), oldFlags, ...flags];
  const options = optionsOf(layers);
  const takenFrom = (layer: Layer): OptionName[] =>
    OPTION_ROWS.map(([name]) => name).filter((name) =>
      name === 'pod-defaults'
        ? layers.includes(layer) && name in layer.given
        : options.itemsOf(name).some((item) => item.layer === layer),
    );
  noteReuse([...takenFrom(oldConfig), ...takenFrom(oldFlags)], found, audience);
  noteOverruled(files, oldFlags, options, audience);
  advise(takenFrom(oldConfig), takenFrom(oldFlags), audience);
  return layers;
}

function refuseOmission(remembered: Remembered, given: Options, revision: number): void {
  const missing = usedIn(remembered).find((name) => !isGiven(given.config[name]));
  if (!missing) return;
  throw new Failure(
    `refused: revision ${revision} was made with --${missing}, and this upgrade lacks it`,
    `A release cannot name a program or a path, so give --${missing} again. To go on without it: ${START_AFRESH}`,
  );
}

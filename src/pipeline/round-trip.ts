// Helm 4 rewrites the manifests on their way to a post-renderer and on their way back, and that changes some values.
// The filter takes back the first rewrite, and spells its output so that the second changes nothing.
import { once } from 'lodash-es';
import { Failure } from '../findings/failure.ts';
import { helmOf } from '../helm/caller.ts';
import { safeFromRoundTrip } from '../manifest/round-trip/protect.ts';
import { hasSigns } from '../manifest/round-trip/signs.ts';
import { beforeRoundTrip, type AskHabit } from '../manifest/round-trip/undo.ts';
import { RENDERED } from '../manifest/templates.ts';
import { splitDocuments } from '../yaml/split.ts';
import type { Fixed } from './fix-manifests.ts';
import type { Run } from './run.ts';
import { askTextHabits } from './text-habits.ts';

/** The input with the values that the calling Helm would send if it had no post-renderer. */
export async function asPlainHelmRenders(input: Buffer, { caller }: Pick<Run, 'caller'>): Promise<Buffer> {
  const helm = helmOf(caller);
  if (helm?.major !== 4 || !hasSigns(input.toString('latin1'))) return input;
  const habits = once(() => askTextHabits(helm.call));
  const ask: AskHabit = async (habit, { document, entry }) => {
    const answer = (await habits())[habit];
    if (answer !== undefined) return answer;
    throw new Failure(
      'this version of Helm rewrites a block of text in a way that helm-fixup cannot take back',
      'Run "helm fixup" with the same arguments, and no --post-renderer.',
      document.site(entry.place.start),
    );
  };
  const documents: Buffer[] = [];
  for (const document of splitDocuments(input, 'stdin', RENDERED))
    documents.push(Buffer.from(await beforeRoundTrip(document, ask)));
  return Buffer.concat(documents);
}

/** The output, spelt so that the calling Helm reads the values that it has. */
export function safeForCaller({ output, transformed }: Fixed, { caller, settings }: Run): readonly string[] {
  if (helmOf(caller)?.major !== 4) return output;
  // Helm's own text and our edits can hold only what `hasSigns` looks for. A file or a program of the user's can hold more.
  const hasForeignText = settings.chained !== undefined || transformed.added.length > 0;
  if (!hasForeignText && !output.some(hasSigns)) return output;
  return [safeFromRoundTrip(output.join('').replace(/(?<=[^\n])$/, '\n'))];
}

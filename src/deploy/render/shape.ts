// Takes a render through the filter's pipeline. The objects of crds/ go along, so that one run repairs and patches both.
import { partition, uniqBy } from 'lodash-es';
import type { Context, Transformed } from '../../engine/transform.ts';
import { isHook } from '../../kubernetes/annotations.ts';
import type { KubeObject } from '../../manifest/object.ts';
import { standaloneText } from '../../manifest/standalone.ts';
import { objectsIn, readStream } from '../../manifest/stream.ts';
import { sourceCommentOf } from '../../manifest/templates.ts';
import { fixManifests } from '../../pipeline/fix-manifests.ts';
import type { Host, Render } from '../../pipeline/host.ts';
import type { Pinned } from '../../pipeline/pins/index.ts';
import type { Run } from '../../pipeline/run.ts';
import type { FolderObject } from './chart-crds.ts';

export interface Shaped extends Pinned {
  readonly transformed: Transformed;
  /** With the hooks. */
  readonly objects: readonly KubeObject[];
  readonly fromFolders: readonly KubeObject[];
  readonly writeFiles: () => void;
}

export interface Shaping extends Partial<Context> {
  /** Whether Helm would fail on a Namespace object that names the release's own. */
  readonly refusesOwnNamespace?: boolean;
  /** Absent where no cluster is asked, and then no pin runs. */
  readonly host?: Host;
}

/** It leaves out the namespace, which the repairs fill in, and the group, which a conversion may change. */
export function looseKeyOf({ id }: KubeObject): string {
  return `${id.kind}/${id.name}`;
}

export async function shape(
  text: string,
  folders: readonly FolderObject[],
  given: Run,
  known: Shaping,
): Promise<Shaped> {
  const dropNamespace = given.settings.dropNamespace || known.refusesOwnNamespace === true;
  // That fix otherwise warns of a failure that we have ruled out.
  const skip = dropNamespace ? given.settings.skip : [...given.settings.skip, 'drop-namespace'];
  const run = { ...given, settings: { ...given.settings, dropNamespace, skip } };
  const joining = notRendered(folders, text);
  const documents = joining.map(({ source, object }) => `---\n# Source: ${source}\n${standaloneText(object)}`);
  const joined = (rendered: string): string => [rendered.replace(/(?<=[^\n])$/, '\n'), ...documents].join('');
  const { host } = known;
  const renderAgain = async (): Promise<Render | undefined> => {
    const render = await host?.renderAgain?.();
    return render && { ...render, text: joined(render.text) };
  };
  const { output, transformed, writeFiles, heldBack, inText, drawn } = await fixManifests(
    Buffer.from(joined(text)),
    run,
    {
      known: { inputName: "Helm's output", checksInstallOrder: false, ...known },
      findHost: () => Promise.resolve(host && { ...host, renderAgain }),
    },
  );
  const [sources, names] = [
    new Set(joining.map(({ source }) => source)),
    new Set(joining.map(({ object }) => looseKeyOf(object))),
  ];
  // A patch may have changed the name, and --then may have taken the comment off.
  const [fromFolders, objects] = partition(
    objectsIn(readStream(output.join(''), 'the repaired manifests')),
    (object) => {
      const source = sourceCommentOf(object.document);
      return source === undefined ? names.has(looseKeyOf(object)) : sources.has(source);
    },
  );
  return { transformed, objects, fromFolders, writeFiles, heldBack, inText, drawn };
}

/** Those that the templates do not render too. The first of a name counts, as it does for Helm 3. */
function notRendered(folders: readonly FolderObject[], text: string): FolderObject[] {
  if (folders.length === 0) return [];
  const taken = new Set(
    objectsIn(readStream(text, "Helm's output"))
      .filter((each) => !isHook(each))
      .map(looseKeyOf),
  );
  return uniqBy(folders, ({ object }) => looseKeyOf(object)).filter(({ object }) => !taken.has(looseKeyOf(object)));
}

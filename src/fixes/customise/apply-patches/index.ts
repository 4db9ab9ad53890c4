import { isMatch } from 'lodash-es';
import { Failure } from '../../../findings/failure.ts';
import { describe } from '../../../findings/words.ts';
import { appliesTo } from '../../../kubernetes/label-paths.ts';
import type { Resource } from '../../../manifest/resource.ts';
import { TargetIndex } from '../../../manifest/targets.ts';
import type { Copied } from '../../../patch/json-patch.ts';
import type { Fields } from '../../../yaml/value.ts';
import type { Fix, FixContext } from '../../fix.ts';
import { Editor } from './editor.ts';
import { placesOf } from './field-paths.ts';
import { setImages } from './images.ts';
import { fillNamespace } from './namespace.ts';
import type { PairsStep, ResourceFile, Step } from './options.ts';
import { patchObject } from './patch-object.ts';
import { followRenames, identityOf } from './renames.ts';
import { reportUnmatched, type Misses } from './unmatched.ts';

/** kustomize prints no object that has this annotation, unless it says "false". */
const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

interface Run {
  readonly context: FixContext;
  readonly copied: Copied;
  readonly misses: Misses;
}

export const applyPatches: Fix = {
  name: 'apply-patches',
  isAsked: ({ patches }) => patches.length > 0,
  run(given, context) {
    const run: Run = { context, copied: { bytes: 0 }, misses: { count: 0 } };
    let resources = given;
    for (const { isKustomization, resources: files, steps } of context.options.patches) {
      const index = new TargetIndex([...resources, ...addFiles(files, resources, context)], context, isKustomization);
      const editor = new Editor(index, context.options.conform);
      for (const step of steps) runStep(step, editor, run);
      followRenames(editor, context);
      if (isKustomization) index.staying.forEach(dropIfLocal);
      resources = index.staying;
    }
  },
};

function runStep(step: Step, editor: Editor, { context, copied, misses }: Run): void {
  if (step.type === 'warning') return context.warn(step.message, step.remedy);
  if (step.type === 'namespace') return fillNamespace(step, editor, context);
  if (step.type === 'images') return setImages(step, editor, context);
  if (step.type === 'pairs') return setPairs(step, editor);
  const targets = editor.index.select(step.target);
  if (targets.length === 0) reportUnmatched(step, () => editor.index.staying, misses, context);
  for (const resource of targets) {
    if (step.type !== 'replicas') patchObject(resource, step, editor, copied);
    else editor.set(resource, ['spec', 'replicas'], step.count, `replicas set by ${step.origin.locate()}`);
  }
}

function setPairs({ pairs, fields, origin }: PairsStep, editor: Editor): void {
  const message = `set by ${origin.locate()}`;
  for (const resource of editor.index.staying) {
    const places = fields
      .filter((field) => appliesTo(field, resource.id))
      .flatMap(({ path, create }) => placesOf(resource, path, create));
    for (const place of places) for (const [key, value] of pairs) editor.set(resource, [...place, key], value, message);
  }
}

function dropIfLocal(resource: Resource): void {
  if ((resource.text(['metadata', 'annotations', LOCAL_CONFIG]) ?? 'false') !== 'false')
    resource.drop(`left out, as ${LOCAL_CONFIG} says`);
}

function addFiles(files: readonly ResourceFile[], resources: readonly Resource[], context: FixContext): Resource[] {
  if (files.length === 0) return [];
  const known = new Map(resources.map((resource) => [identityOf(resource, context), resource]));
  return files.flatMap(({ name, text, origin }) =>
    context.add(text, name).filter((resource) => {
      const identity = identityOf(resource, context);
      const twin = resource.id.name === undefined ? undefined : known.get(identity);
      if (!twin) {
        known.set(identity, resource);
        if (context.options.conform) resource.object.unpatched = null;
        resource.note(`added from ${name}`);
        return true;
      }
      // Helm names the template of each object of its own, so this one is from our earlier run over the same text.
      resource.object.dropped =
        twin.source === undefined && isMatch(twin.get([]) as Fields, resource.get([]) as Fields);
      if (resource.dropped) return false;
      const message = `${name} holds ${describe(resource.id)}, which is already in the release (${twin.location()})`;
      const remedy =
        "If the file is a stale copy of Helm's output, delete it. To change an object of the chart, use a patch.";
      throw new Failure(message, remedy, { location: origin.locate() });
    }),
  );
}

import { appliesTo } from '../../../kubernetes/label-paths.ts';
import type { Fix, FixContext } from '../../fix.ts';
import type { Resource } from '../../resource.ts';
import { TargetIndex, type IdHistory } from '../../shared/targets.ts';
import { AddedObjects } from './added.ts';
import { Editor } from './editor.ts';
import { fieldPathsOf } from './field-paths.ts';
import { setImages } from './images.ts';
import { KustomizeView } from './kustomize-view.ts';
import { fillNamespace } from './namespace.ts';
import type { PairsStep, PatchSet, PatchStep } from './options.ts';
import { patchObject, type Patching } from './patch-object.ts';
import { followRenames } from './renames.ts';
import { sorted } from './sort.ts';
import { reportUnmatched, type Misses } from './unmatched.ts';

/** kustomize prints no object that has this annotation, unless it says "false". */
const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

/** What a kustomization shares with its bases. */
interface Build extends Patching {
  readonly context: FixContext;
  readonly input: readonly Resource[];
  readonly added: AddedObjects;
  readonly history: IdHistory;
  readonly misses: Misses;
}

export const applyPatches: Fix = {
  name: 'apply-patches',
  isAsked: ({ patches }) => patches.length > 0,
  run(given, context) {
    const { patches } = context.options;
    const [copied, misses] = [{ bytes: 0 }, { count: 0 }];
    let input = given;
    for (const set of patches) {
      const [added, view] = [new AddedObjects(context), KustomizeView.of(set)];
      const editor = build(set, [], { context, input, added, history: new Map(), view, copied, misses });
      followRenames(editor, context);
      if (set.isKustomization) editor.index.staying.forEach(dropIfLocal);
      input = set.order ? sorted(editor.index.staying, set.order) : editor.index.staying;
    }
    return patches.some(({ order }) => order) ? { order: input.map(({ object }) => object) } : {};
  },
};

/** A base sees only the objects that it brings. A component also sees those of its kustomization, which are `inherited`. */
function build(set: PatchSet, inherited: readonly Resource[], run: Build): Editor {
  const { context, added } = run;
  const own = set.resources.flatMap((source) =>
    source.type === 'input'
      ? run.input
      : source.type === 'file'
        ? added.read(source)
        : build(source.base, [], run).index.staying,
  );
  let resources = added.joined([...inherited, ...own]);
  for (const component of set.components) resources = build(component, resources, run).index.staying;
  const editor = new Editor(
    new TargetIndex(resources, context, set.isKustomization, run.history),
    context.options.conform,
  );
  for (const step of set.steps) runStep(step, editor, run);
  return editor;
}

function runStep(step: PatchStep, editor: Editor, run: Build): void {
  const { context } = run;
  if (step.type === 'warning') return context.warn(step.message, step.remedy);
  if (step.type === 'namespace') return fillNamespace(step, editor, context);
  if (step.type === 'images') return setImages(step, editor, context);
  if (step.type === 'pairs') return setPairs(step, editor);
  const targets = editor.index.select(step.target);
  if (targets.length === 0) reportUnmatched(step, () => editor.index.staying, run.misses, context);
  for (const resource of targets) {
    if (step.type !== 'replicas') patchObject(resource, step, editor, run);
    else editor.set(resource, ['spec', 'replicas'], step.count, `replicas set by ${step.origin.locate()}`);
  }
}

function setPairs({ pairs, fields, origin }: PairsStep, editor: Editor): void {
  const message = `set by ${origin.locate()}`;
  for (const resource of editor.index.staying) {
    const places = fields
      .filter((field) => appliesTo(field, resource.id))
      .flatMap(({ path, create }) => fieldPathsOf(resource, path, create));
    for (const place of places) {
      for (const [key, value] of pairs) {
        const path = [...place, key];
        resource.object.given.push({ path });
        editor.set(resource, path, value, message);
      }
    }
  }
}

function dropIfLocal(resource: Resource): void {
  if ((resource.text(['metadata', 'annotations', LOCAL_CONFIG]) ?? 'false') !== 'false')
    resource.drop(`left out, as ${LOCAL_CONFIG} says`);
}

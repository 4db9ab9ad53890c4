// The binary beside yq and kustomize, doing the same work on the same file.
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { toYaml } from '../../src/yaml/edit/write.ts';
import { BINARY } from '../support/paths.ts';
import { tool } from '../support/tools.ts';
import { asDocuments, asList, jsonObjectsOf, OURS } from './inputs.ts';
import { file, interleave, print, type Cost } from './measure.ts';

const FILL_NAMESPACE = '.metadata.namespace = (.metadata.namespace // "team-a")';

function costsOf(commands: readonly (readonly string[])[], input: string): Cost[] {
  return interleave(() => commands.map((command) => ({ command, input })));
}

function title(input: string, work: string): void {
  console.log(`${basename(input)}, ${Math.round(readFileSync(input).length / 1000)} kB: ${work}`);
}

/** `baseline` is another build of this program. */
export function repair(input: string, baseline: string | undefined): void {
  file('namespace/all.yaml', readFileSync(input));
  const folder = dirname(file('namespace/kustomization.yaml', 'namespace: team-a\nresources: [all.yaml]\n'));
  const commands = [
    OURS,
    [...OURS, '--move=team-a=x'],
    [...OURS, '--conform'],
    [BINARY, '--version'],
    [tool('yq'), FILL_NAMESPACE],
    [tool('kustomize'), 'build', folder],
    ...(baseline ? [OURS.with(0, baseline), [...OURS.with(0, baseline), '--move=team-a=x']] : []),
  ];
  const [plain, moving, conforming, startUp, yq, kustomize, before, movingBefore] = costsOf(commands, input);
  title(input, 'fill in the namespace');
  print('helm-fixup', plain, { yq, kustomize, 'the baseline': before });
  print('helm-fixup --move', moving, { yq, kustomize, 'the baseline': movingBefore });
  print('helm-fixup --conform', conforming, { yq, kustomize });
  print('its start-up alone', startUp, { yq, kustomize });
  print('yq', yq);
  print('kustomize', kustomize);
}

export function customise(input: string, baseline: string | undefined): void {
  const text = readFileSync(input, 'utf8');
  const patch = { kind: 'Deployment', metadata: { name: 'any' }, spec: { revisionHistoryLimit: 3 } };
  const kustomization = toYaml({
    resources: ['all.yaml'],
    patches: [{ target: { kind: 'Deployment' }, patch: toYaml(patch) }],
    images: [{ name: /^ {8,10}image: ["']?([^\s"':@]+)/m.exec(text)?.[1] ?? 'none', newTag: 'other' }],
    labels: [{ pairs: { team: 'web' }, includeTemplates: true }],
  });
  file('theirs/all.yaml', text);
  const command = [...OURS, '--kustomize', file('ours/kustomization.yaml', kustomization)];
  const commands = [
    command,
    [tool('kustomize'), 'build', dirname(file('theirs/kustomization.yaml', kustomization))],
    ...(baseline ? [command.with(0, baseline)] : []),
  ];
  const [ours, kustomize, before] = costsOf(commands, input);
  title(input, 'a patch, an image and a label');
  print('helm-fixup --kustomize', ours, { kustomize, 'the baseline': before });
  print('kustomize', kustomize);
}

export function json(input: string): void {
  const objects = jsonObjectsOf(readFileSync(input, 'utf8'));
  const forms = [
    ['documents.json', asDocuments(objects), FILL_NAMESPACE],
    ['list.json', asList(objects), `.items[] |= (${FILL_NAMESPACE})`],
  ] as const;
  for (const [name, text, expression] of forms) {
    const form = file(name, text);
    const [ours, yq] = costsOf([OURS, [tool('yq'), expression]], form);
    title(form, `${basename(input)} as JSON`);
    print('helm-fixup', ours, { yq });
    print('yq', yq);
  }
}

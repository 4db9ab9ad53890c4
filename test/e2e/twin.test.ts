// One chart goes through plain Helm and through us, and the live objects differ only by what we reported.
// TEST_HELM4 names another Helm 4 to run it on, and TWIN_SEED other scalars.
import { join } from 'node:path';
import { isEqual, omit } from 'lodash-es';
import { beforeAll, describe, expect, it } from 'vitest';
import { ok } from '../support/exec.ts';
import { folderWith, textOf } from '../support/files.ts';
import { differences, type Difference } from '../support/kubectl-reading.ts';
import { HELMS, useCluster, type Sandbox } from '../support/sandbox.ts';
import { scalarEntries } from '../support/scalar-spellings.ts';

const SEED = Number(process.env.TWIN_SEED ?? 1);
const USES = ['fixup', 'post-renderer'] as const;
type Use = (typeof USES)[number];

const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: samples.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`;

const HOOK = ['helm.sh/hook: pre-install,pre-upgrade'];
const FOLDED = '  command: >\n    serve \\\n      --read-only\n  last: 1\n';
const PATCHED = { indented: 'a\n  b\n', kept: 'a\n\n\n', tab: '\ta\n', padded: '  a\nb\nc \n' };

function sample(name: string, spec: string, annotations: string[] = []) {
  const lines = annotations.map((line) => `    ${line}\n`).join('');
  return `apiVersion: example.com/v1\nkind: Sample\nmetadata:\n  name: ${name}\n${lines && `  annotations:\n${lines}`}spec:\n${spec}`;
}

function list(kind: string, apiVersion: string, items: string[]) {
  const lines = items.map((item) => `- ${item.replace(/\n(?=.)/g, '\n  ')}`);
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nitems:\n${lines.join('')}`;
}

/** How a document can end, and whether Helm 4 gives a post-renderer enough to tell its blank space. */
const ENDINGS = ['|', '>'].flatMap((style) =>
  ['', '-', '+'].flatMap((chomping) =>
    ['', '\n', '\n\n\n', '  \n', '\n\n# end\n', '\n\n  # end\n', '\n# end\n'].map((end) => ({
      spec: `  text: ${style}${chomping}\n    a\n      b\n    c${end}`,
      isToldInFile: end.includes('#') || (chomping === '-' && end !== '  \n'),
      isToldAtEnd: end !== '  \n' && (chomping === '-' || end !== '') && (chomping !== '+' || end !== '\n'),
    })),
  ),
);

/** The endings are many and each takes an object, so a chart has a share of them. */
function endingFiles(revision: number) {
  return ENDINGS.flatMap(({ spec, isToldInFile, isToldAtEnd }, index) => {
    if (index % 2 !== revision % 2) return [];
    const named = (place: string, isTold: boolean) => `${isTold ? 'end' : 'untold-end'}-${index}-${place}`;
    const annotations = index % 5 === 0 ? HOOK : [];
    const first = sample(named('inside', isToldInFile), spec.replace(/(?<!\n)$/, '\n'), annotations);
    return `${first}---\n${sample(named('last', isToldAtEnd), spec, annotations)}`;
  });
}

function templatesOf(revision: number) {
  const entries = (part: number, count: number, anchors = false) =>
    `${scalarEntries(SEED * 100 + revision * 10 + part, count, { anchors })}  last: 1\n`;
  return [
    sample('scalars', entries(0, 700)),
    sample('anchors', entries(1, 200, true)),
    sample('hook', entries(2, 200), HOOK),
    sample('crlf', entries(3, 50)).replaceAll('\n', '\r\n'),
    list('List', 'v1', [sample('item-1', entries(4, 50)), sample('item-2', FOLDED)]),
    list('SampleList', 'example.com/v1', [sample('typed-item', entries(5, 50))]),
    sample('patched', FOLDED),
    sample('copied-annotations', FOLDED, ['config.kubernetes.io/path: a.json', 'config.k8s.io/id: "4"', 'z: z']),
    sample('untold-annotations', FOLDED, ['config.kubernetes.io/index: "3"', 'z: z']),
    sample('untold-values', '  empty: {a: , b, c: 1}\n  tagged: ! 12\n'),
    ...endingFiles(revision),
  ];
}

/** What a chained program adds for us, and the chart itself for plain Helm. */
const addedOf = (revision: number) =>
  sample('added', `${scalarEntries(SEED * 100 + revision * 10 + 9, 100)}  empty: {a: , c: 1}\n`, [
    'config.kubernetes.io/index: "3"',
  ]);

function chartFiles(templates: string[]) {
  const files = templates.flatMap((text, index) => [
    [`raw/${index}`, text],
    [`templates/${index}.yaml`, `{{ .Files.Get "raw/${index}" }}`],
  ]);
  return { 'Chart.yaml': 'apiVersion: v2\nname: twin\nversion: 1.0.0\n', ...Object.fromEntries(files) };
}

async function liveSamples(user: Sandbox, namespace: string) {
  const { items } = await user.live('samples.example.com', namespace);
  const ofServer = ['uid', 'resourceVersion', 'creationTimestamp', 'generation', 'managedFields', 'namespace'];
  const withoutPlace = ({ metadata, ...rest }: any) => ({
    ...rest,
    metadata: {
      ...omit(metadata, ofServer),
      labels: metadata.labels ?? {},
      annotations: omit(metadata.annotations, [['meta.helm.sh/release-namespace']] as any),
    },
  });
  return Object.fromEntries(items.map((item: any) => [item.metadata.name, withoutPlace(item)]));
}

function isReported({ path: [name, ...path] }: Difference, findings: any[]) {
  return findings.some(
    (finding) =>
      finding.level === 'change' &&
      finding.object?.name === name &&
      finding.path?.length > 1 &&
      isEqual(finding.path, path.slice(0, finding.path.length)),
  );
}

/** Helm 4 loses these before it starts a post-renderer. docs/helm-4.md lists them. */
function isLostBeforeUs({ path: [name, ...path], before, after }: Difference) {
  if (String(name).startsWith('untold-end')) return String(before).trimEnd() === String(after).trimEnd();
  if (name === 'untold-annotations') return path.at(-1) === 'config.kubernetes.io/index';
  return name === 'untold-values' && (after === '' || after === 12);
}

describe.each(HELMS)('%s', (helm) => {
  const cluster = useCluster(helm);
  // The hooks of the install are still there after the upgrade.
  const reported: Record<Use, any[]> = { fixup: [], 'post-renderer': [] };
  beforeAll(async () => {
    await cluster.user.kubectl(['create', '-f', '-'], CRD);
    await cluster.user.established('samples.example.com');
  });

  it.each([
    ['install', 1],
    ['upgrade', 2],
  ])('%s leaves what plain Helm leaves, but for what was reported', async (verb, revision) => {
    const { user } = cluster;
    const [templates, added] = [templatesOf(revision), addedOf(revision)];
    const line = (namespace: string, files: string[]) => [
      ...[verb, 'twin', folderWith(chartFiles(files)), '-n', namespace],
      ...(verb === 'install' ? ['--create-namespace'] : []),
    ];
    await ok(user.helm(...line('plain', [...templates, added])));
    const plain = await liveSamples(user, 'plain');
    // Helm 3 upgrades by a merge patch, which takes out each key whose value is null.
    if (verb === 'install' || helm === 'helm4') expect(Object.keys(plain.scalars.spec).length).toBe(701);
    else expect(plain.scalars.spec.last).toBe(1);

    const folder = folderWith({
      added: added.replaceAll('<no value>', ''),
      add: '#!/bin/sh\ncat; echo ---; cat "${0%/*}/added"\n',
    });
    const patch = { target: { name: 'patched' }, patch: [{ op: 'add', path: '/spec/texts', value: PATCHED }] };
    const run = (use: Use, ours: string[]) =>
      use === 'fixup' ? user.helm('fixup', ...line(use, templates), ...ours) : user.fixed(line(use, templates), ours);
    for (const use of USES) {
      const report = join(folder, `${use}.json`);
      const ours = ['--label=team=web', `--patch=${JSON.stringify(patch)}`, `--then=${join(folder, 'add')}`];
      await ok(run(use, [...ours, `--report=${report}`]));
      reported[use].push(...JSON.parse(textOf(report)).findings);
      const live = await liveSamples(user, use);
      const isExcused = (difference: Difference) =>
        isReported(difference, reported[use]) ||
        (helm === 'helm4' && use === 'post-renderer' && isLostBeforeUs(difference));
      const unreported = differences(plain, live).filter((difference) => !isExcused(difference));
      expect.soft(unreported, use).toEqual([]);
      expect.soft(live.patched.spec.texts, use).toEqual(PATCHED);
      expect.soft(live.scalars.metadata.labels.team, use).toBe('web');
    }
  });
});

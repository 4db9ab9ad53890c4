// The charts of Helm's retired stable and incubator repositories, really installed by Helm 4, with us and without.
// A Helm 3 capture holds no hooks, so none runs. ALL_INSTALLS=1 installs every chart, and not only a fixed share.
import { beforeAll, describe, expect, it } from 'vitest';
import { assertPrivateNetwork } from '../../scripts/support/private-network.ts';
import { ok } from '../support/exec.ts';
import { namespace, stream } from '../support/objects.ts';
import { useCluster, type Sandbox } from '../support/sandbox.ts';
import { capture, CAPTURES, replay } from './captures.ts';

/** What no tool can install, and what we say of it. */
const IMPOSSIBLE: Record<string, RegExp> = {
  'stable-ark': /does not serve .* and the chart has no CRD for it/,
  'stable-cert-manager': /does not serve .* and the chart has no CRD for it/,
  // The capture's key was blanked with a word that is no base64.
  'stable-instana-agent-templating': /illegal base64 data/,
  'stable-nfs-client-provisioner': /nfs\.server: Required value/,
};
/** Those that need more than the conversion of removed APIs. */
const HARD =
  /-(?:contour|velero|prometheus-operator|couchbase-operator|mercure|pomerium|prometheus-couchdb-exporter|mongodb-replicaset|cloudserver|graylog|istio)$/;

const ALL = CAPTURES.flatMap(({ name }) => /^((?:stable|incubator)-.*)\.helm3\.yaml$/.exec(name)?.[1] ?? []);
const CHARTS = ALL.filter(
  (name, index) =>
    process.env.ALL_INSTALLS ||
    index % 10 === 0 ||
    HARD.test(name) ||
    name in IMPOSSIBLE ||
    /^kind: Namespace/m.test(capture(name)),
);
const OUTSIDE_ITS_NAMESPACE =
  /^kind: "?(?:Cluster|Custom|APIService|\w+WebhookConfiguration|StorageClass|PriorityClass|PersistentVolume\b)|^ {2}namespace: "?(?!"|team-a)\w|type: "?(?:NodePort|LoadBalancer)/m;

/** Each chart gets a namespace of its own, which exists already, and gives back what it took anywhere else, node ports too. */
async function install(user: Sandbox, name: string, program: string) {
  const own = `team-${CHARTS.indexOf(name)}`;
  const text = capture(name);
  const result = await user.run(program, ['install', 'rel', replay(text.replaceAll('team-a', own)), '-n', own]);
  const { stdout } = result;
  if (OUTSIDE_ITS_NAMESPACE.test(text) && !/unable to build kubernetes objects|error: refused:/.test(result.stderr))
    await user.helm('uninstall', 'rel', '-n', own);
  if (text.includes('CustomResourceDefinition')) await user.kubectl(['delete', 'crd', '--all']);
  return { ...result, isDeployed: result.status === 0 && stdout.includes('STATUS: deployed') };
}

function useNamespaces() {
  const cluster = useCluster('helm4');
  beforeAll(async () => {
    assertPrivateNetwork();
    const namespaces = stream(...CHARTS.map((_, index) => namespace(`team-${index}`)));
    await ok(cluster.user.kubectl(['create', '-f', '-'], namespaces));
  });
  return cluster;
}

describe.runIf(ALL.length > 0)('helm-fixup install, with no option', () => {
  const cluster = useNamespaces();

  it.for(CHARTS)('%s', async (name) => {
    const { isDeployed, stderr } = await install(cluster.user, name, 'helm-fixup');
    if (name in IMPOSSIBLE) expect([isDeployed, stderr]).toEqual([false, expect.stringMatching(IMPOSSIBLE[name]!)]);
    else expect(isDeployed, stderr).toBe(true);
  });
});

describe.runIf(ALL.length > 0 && process.env.ALL_INSTALLS)('plain Helm', () => {
  const cluster = useNamespaces();

  it('installs fewer', { timeout: 3_600_000 }, async () => {
    let installed = 0;
    for (const name of CHARTS) installed += Number((await install(cluster.user, name, 'helm')).isDeployed);
    console.log(`plain Helm installed ${installed} of ${CHARTS.length}`);
    expect(installed).toBeLessThan(CHARTS.length - Object.keys(IMPOSSIBLE).length);
  });
});

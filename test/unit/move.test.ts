// Each row has the namespace depot, whose Service db moves too.
import { mapValues } from 'lodash-es';
import { describe, expect, it } from 'vitest';
import { reported } from '../support/in-process.ts';
import { object, stream } from '../support/objects.ts';

const SERVICE = object('v1', 'Service', { name: 'db', namespace: 'depot' });

async function moved(spec: object, apiVersion = 'a.example/v1') {
  const subject = object(apiVersion, 'Thing', { name: 'thing', namespace: 'other' }, { spec });
  const { findings } = await reported(['-n', 'shop', '--move=depot', '--no-guard'], stream(SERVICE, subject));
  return findings.filter(({ object }) => object.kind === 'Thing').map(({ level }) => level);
}

const text = (config: string) => ({ config });
const args = (...words: string[]) => ({ args: words });
const variable = (name: string, value = 'depot') => ({ env: [{ name, value }] });

describe('a reference moves', () => {
  it.for([
    ...[
      'db.depot',
      'db.depot:5432',
      'db.depot:${PORT}',
      'db-0.db.depot',
      '$(POD_NAME).db.depot',
      '${HOSTNAME}.db.depot:7000',
      'http://db.depot/path',
      'dns:///db.depot',
      'app@db.depot',
      'exec 3<>/dev/tcp/db.depot/5432',
      'a: 1\nbackend: db.depot\nb: 2',
      'com.example.host=db.depot',
      '{"store": "db.depot"}',
      'seeds: [other, db.depot]',
      'until nslookup db.depot; do sleep 1; done',
      'nc -z -w 2 db.depot 5432',
      'psql -h db.depot -U app',
      'server db.depot weight=2;',
      'url=db.depot.svc.corp.example:80',
    ].map(text),
    { dnsNames: ['*.db.depot'] },
    variable('STORE', 'db.depot'),
    variable('VAULT_K8S_NAMESPACE'),
    ...['NAMESPACE', 'POD_NAMESPACE', 'MY_POD_NAMESPACE', 'WATCH_NAMESPACES', 'LOCK_NAMESPACE'].map((n) => variable(n)),
    variable('SHOP_OPERATOR_NAMESPACE'),
    variable('SHOP_KUBE_RESOURCES_NAMESPACE'),
    variable('leaderElectionNamespace'),
    { env: { POD_NAMESPACE: 'depot' } },
    args('--store', 'db.depot'),
    args('--watch-namespace', 'depot'),
    args('helm install --create-namespace --namespace depot app'),
    args('--allow-namespace depot'),
    { vault: { auth: { tokenSecretRef: { name: 'key', namespace: 'depot' } } } },
    { service: { name: 'db', namespace: 'depot' } },
    { triggers: [{ type: 'prometheus', metadata: { namespace: 'depot' } }] },
  ])('%j', async (spec) => expect(await moved(spec)).toEqual(['change']));
});

describe('a look-alike stays, with a warning', () => {
  it.for([
    ...[
      'com.example.db.depot=true',
      'com.example.db.depot',
      'db.depot = 1',
      'db.depot: true',
      '{"db.depot": 1}',
      'db.depot.svc.enabled=true',
      'import com.example.db.depot;',
      'file=/etc/db.depot',
      'cat ./db.depot',
      'file:///db.depot',
      'SELECT * FROM db.depot WHERE id = 1',
      'SELECT * FROM a JOIN db.depot ON a.id = b.id',
      'SELECT *\nFROM\n  db.depot\nWHERE id = 1',
      'psql -h other -c "TRUNCATE db.depot"',
      'logger: db.depot',
    ].map(text),
    { table: 'db.depot' },
    variable('KAFKA_TOPIC', 'db.depot'),
    args('helm install --create-namespace depot ./chart'),
    args('install', '--create-namespace', 'depot'),
    args('kubectl get --all-namespaces depot'),
    args('--namespaced', 'depot'),
    args('--namespace-label=depot'),
    args('--vault-namespace=depot'),
    args('--metrics-namespace', 'depot'),
    variable('VAULT_NAMESPACE'),
    ...['REDIS', 'SIDEKIQ', 'NEVER_HEARD_OF', 'REDIS_LOCK', 'K8S_REDIS', 'TRIPOD'].map((of) =>
      variable(`${of}_NAMESPACE`),
    ),
    { env: { queueNamespace: 'depot' } },
    { settings: { QUEUE_NAMESPACE: 'depot' } },
    args('--redis-namespace=depot'),
    variable('OTEL_SERVICE_NAMESPACE'),
    variable('NAMESPACE_PREFIX'),
    { provider: { vault: { namespace: 'depot' } } },
    { vault: { auth: { namespace: 'depot' } } },
    { annotations: { 'vault.hashicorp.com/namespace': 'depot' } },
    { volumeAttributes: { radosNamespace: 'depot' } },
    { parameters: { poolNamespace: 'depot' } },
    { rados: { namespace: 'depot' } },
    { resourceAttributes: { 'service.namespace': 'depot' } },
    { annotations: { 'resource.opentelemetry.io/service.namespace': 'depot' } },
    { exporters: { prometheus: { namespace: 'depot' } } },
    { triggers: [{ type: 'aws-cloudwatch', metadata: { namespace: 'depot' } }] },
  ])('%j', async (spec) => expect(await moved(spec)).toEqual(['warning']));

  it.for([
    ['ConfigMap', 'data'],
    ['Secret', 'stringData'],
  ])('a key of a %s, which envFrom makes a variable', async ([kind, map]) => {
    const data = { QUEUE_NAMESPACE: 'depot', 'queue.namespace': 'depot', POD_NAMESPACE: 'depot' };
    const input = object('v1', kind, { name: 'settings', namespace: 'other' }, { [map]: data });
    const { changes, warnings } = await reported(['-n', 'shop', '--move=depot', '--no-guard'], input);
    expect(changes.map(({ path }) => path[1])).toEqual(['POD_NAMESPACE']);
    expect(warnings.map(({ path }) => path[1])).toEqual(['QUEUE_NAMESPACE', 'queue.namespace']);
  });

  it("the spec.namespace of Vault's own operator", async () => {
    expect(await moved({ namespace: 'depot' }, 'secrets.hashicorp.com/v1beta1')).toEqual(['warning']);
  });
});

it("a Secret's base64 data moves as its stringData does, and a password stays unseen", async () => {
  const values = (namespace: string) => ({
    url: `postgres://app:pw@db.${namespace}.svc:5432/é`,
    config: `peer = db.${namespace}:80\nquery = SELECT * FROM db.depot\n`,
    password: 'depot',
  });
  const secretOf = (namespace: string) => {
    const data = mapValues(values(namespace), (text) => Buffer.from(text).toString('base64'));
    return object('v1', 'Secret', { name: 'login', namespace: 'other' }, { data });
  };
  const { stdout, warnings } = await reported(
    ['-n', 'shop', '--move=depot', '--no-guard'],
    stream(SERVICE, secretOf('depot')),
  );
  expect(stdout).toContain(secretOf('shop'));
  expect(warnings.map(({ path }) => path)).toEqual([['data', 'config']]);
});

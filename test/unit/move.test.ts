// Each row has the namespace depot, whose Service db moves too.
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
    variable('ROOK_CEPH_CLUSTER_NAMESPACE'),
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

  it("the spec.namespace of Vault's own operator", async () => {
    expect(await moved({ namespace: 'depot' }, 'secrets.hashicorp.com/v1beta1')).toEqual(['warning']);
  });
});

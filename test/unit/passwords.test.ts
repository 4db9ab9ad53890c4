// A chart is a function of a source of random text here, so that calling it twice gives two renders.
import { createHash, generateKeyPairSync } from 'node:crypto';
import { compareSync, hashSync } from 'bcryptjs';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { Findings } from '../../src/findings/recorder.ts';
import { resourcesOver } from '../../src/fixes/resource.ts';
import { objectsIn, readStream, writeStream } from '../../src/manifest/stream.ts';
import { keepPasswords, mayHaveDrawn } from '../../src/plan/passwords/index.ts';

const ALPHANUMERIC = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';
const ASCII = Array.from({ length: 95 }, (_, code) => String.fromCharCode(32 + code)).join('');
let counter = 0;
const bytes = (length) => createHash('shake256', { outputLength: length }).update(`${counter++}`).digest();
const random = (length = 16, letters = ALPHANUMERIC) =>
  [...bytes(length)].map((n) => letters[n % letters.length]).join('');
const uuid = () => random(30, '0123456789abcdef').replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-');
const base64 = (text) => Buffer.from(text).toString('base64');
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const urlquery = (text) =>
  encodeURIComponent(text)
    .replace(/[!'()*]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll('%20', '+');
const bcrypt = (text) => hashSync(text, 4).replace('$2b$', '$2a$');

const secret = (name, data, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, ...metadata },
  data: Object.fromEntries(Object.entries(data).map(([key, value]) => [key, base64(value)])),
});
const plainSecret = (name, stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });
const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const workload = (container, annotations = {}, name = 'web') => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template: { metadata: { annotations }, spec: { containers: [{ name: 'app', ...container }] } } },
});
const fromKey = (variable, name, key) => ({ name: variable, valueFrom: { secretKeyRef: { name, key } } });

const textOf = (objects) => objects.map((object) => `---\n${stringify(object, { lineWidth: 0 })}`).join('');
const read = (objects) => objectsIn(readStream(textOf(objects), 'test'));
const decoded = (object, key) => Buffer.from(object.data[key], 'base64').toString();
const annotationsOf = (object) => object.spec.template.metadata.annotations;

function upgrade(previous, chart, { live = [], recreate = [], keepsCertificates = false } = {}) {
  const rendered = chart();
  const parts = readStream(textOf(rendered), 'test');
  const findings = new Findings();
  const { inText } = findings.step('keep-passwords', (recorder) =>
    keepPasswords({
      next: resourcesOver(objectsIn(parts), recorder),
      again: read(chart()),
      previous: read(previous),
      live: read(live),
      namespace: 'shop',
      isRecreated: (id) => recreate.includes(id.name),
      keepsCertificates,
    }),
  );
  const objects = parseAllDocuments(writeStream(parts).join('')).map((document) => document.toJS());
  return { objects, rendered, inText, findings: findings.all };
}

/** `chart` takes its password. The upgrade must give what the new chart gives for the old password. */
function expectKept(before, after = before, draw = random, old = draw()) {
  expect(upgrade(before(old), () => after(draw())).objects).toEqual(after(old));
}

const everywhere = (password) => [
  secret('db', { password, url: `postgres://app:${urlquery(password)}@db:5432/app`, twice: base64(password) }),
  plainSecret('app', { 'app.json': JSON.stringify({ é: 'ü', db: { password } }), digest: sha256(password) }),
  secret('pull', { '.dockerconfigjson': JSON.stringify({ auths: { r: { auth: base64(`robot:${password}`) } } }) }),
  configMap('settings', { 'app.ini': `[db]\nuser = app\npassword = ${password}\nport = 5432\n` }),
  workload({ env: [{ name: 'DB', value: password }], args: ['serve', `--auth=${password}`] }),
];

describe('a drawn password is kept', () => {
  test.each([
    ['randAlphaNum', () => random()],
    ['randAlphaNum 6', () => random(6)],
    ['randNumeric', () => random(12, '0123456789')],
    ['uuidv4', uuid],
    ['randBytes', () => bytes(32).toString('base64')],
    ['randAlphaNum | b64enc', () => base64(random(20))],
    ['randAlphaNum | sha256sum', () => sha256(random())],
    ['randAscii', () => random(24, ASCII)],
  ])('wherever it stands: %s', (_, draw) => {
    for (let round = 0; round < 10; round++) expectKept(everywhere, everywhere, draw);
  });

  const inText = {
    alone: (password) => password,
    line: (password) => `password = ${password}\nport = 1\n`,
    json: (password) => JSON.stringify({ password, port: 1 }),
    url: (password) => `pg://app:${urlquery(password)}@db`,
  };

  describe.each(Object.entries(inText))('though the two draws are alike in part, by chance: %s', (_, text) => {
    test.each([
      ['w0bHHOK2yKaKTLqa', 'Jeoebj34/IkWnOhp', 'Z7gMEE/QgpUg4Egi'],
      ['4AK4lT2ABcpzBeVt', 'POHf0fxxZ+83gXUF', 'AHNVZwP+mY5vPTZ3'],
      ['d4Ca61wzlmGG0Cj8', '/2KLthBt3w08lwA0', '/xTJjUVOT0e1SZ5c'],
      ['d4Ca61wzlmGG0Cj8', '2KLthBt3w08lwA0/', 'xTJjUVOT0e1SZ5c/'],
      ['K9EPdzR1d1f73hENcEzhuw==', 'u8SyidA+07EgTtLi9IRBcQ==', '5CBwOqKaZrcR+RhG7Nx8AA=='],
      ['changeme', 'u8SyidAx07EgTtLi9IRBcQ==', '5CBwOqKaZrcRxRhG7Nx8AA=='],
      [')/`TpFQO<2', 'EqA*?Im.[&', '$VP3m+SVW&'],
      ['Udtvs<.wxd', '^3m`ztA7$~', '^(+;U5Y?&E'],
    ])('%s after %s and %s', (old, ...draws) => {
      const chart = (password) => [secret('db', { config: text(password) })];
      expectKept(chart, chart, () => draws.shift(), old);
    });
  });

  test.each([
    ['4gTKYu1OHJUKB3U/', 'yPzIOc4Apu2oDwr/'],
    ['/4gTKYu1OHJUKB3U', '/yPzIOc4Apu2oDwr'],
    ['?987EEIJa%', '?azh^|;Dl!'],
    ['17 0gR.v9}', 'e&@[H;S3,}'],
  ])('or refused, where the text has changed too: %s and %s', (...draws) => {
    const chart = (port) => (password) => [secret('db', { config: JSON.stringify({ password, port }) })];
    expect(() => upgrade(chart(1)('f(11/(R81,'), () => chart(2)(draws.shift()))).toThrow('changed too much');
  });

  test('in every place that is new', () => {
    expectKept((password) => [secret('db', { password })], everywhere);
  });

  test('where it stands in a URL alone, and the host changes', () => {
    const chart = (host) => (password) => [secret('db', { url: `redis://:${password}@${host}/0` })];
    expectKept(chart('cache'), chart('cache-primary:6379'));
  });

  test('from a URL into a key of its own', () => {
    const url = (password) => `amqp://app:${password}@queue`;
    expectKept(
      (password) => [secret('db', { url: url(password) })],
      (password) => [secret('db', { url: url(password), password })],
    );
  });

  test('from data to stringData, and back', () => {
    const [encoded, plain] = [secret, plainSecret].map((make) => (password) => [make('db', { password })]);
    expectKept(encoded, plain);
    expectKept(plain, encoded);
  });

  test('in a ConfigMap, a variable and a flag with no Secret, though the lists are in another order', () => {
    const chart = (extra) => (password) => [
      configMap('c', { conf: `requirepass ${password.slice(0, 12)}\n` }),
      workload({
        env: [...extra.map((name) => ({ name, value: '1' })), { name: 'API_TOKEN', value: password.slice(12, 24) }],
        args: [...extra, '--password', password.slice(24)],
      }),
    ];
    expectKept(chart([]), chart(['A']), () => random(36));
  });

  test('though the chart now draws a longer one, or another kind', () => {
    const chart = (password) => [secret('db', { password, url: `mysql://root:${password}@db` })];
    expectKept(chart, chart, () => random(32), random(10));
    const alone = (password) => [secret('db', { password })];
    expectKept(alone, alone, () => base64(random(24)), random(10));
    expectKept(alone, alone, () => bytes(32).toString('base64'), 'changeme');
  });

  test('as bytes that are no text', () => {
    const chart = (key) => [secret('db', { key })];
    expectKept(chart, chart, () => bytes(32));
  });

  test('beside a cut of it', () => {
    const chart = (password) => [secret('db', { password, short: password.slice(0, 8) })];
    expectKept(chart, chart, () => random(24));
  });

  test('with the escapes that a URL and quotes need, where a person once gave it', () => {
    const old = 'p@ss "w/rd"';
    const { objects } = upgrade([secret('db', { password: old })], () => {
      const password = random();
      return [secret('db', { password, url: `pg://app:${password}@db`, json: `{"password": "${password}"}` })];
    });
    expect(decodeURIComponent(new URL(decoded(objects[0], 'url')).password)).toBe(old);
    expect(JSON.parse(decoded(objects[0], 'json')).password).toBe(old);
  });

  test('for each section of a config file that the chart has rewritten', () => {
    const [db, cache] = [random(), random()];
    const previous = [secret('c', { file: `db:\n  password: ${db}\ncache:\n  password: ${cache}\n` })];
    const file = (a, b, c) =>
      `queue:\n  password: "${a}"\ncache:\n  tls: on\n  password: "${b}"\ndb:\n  password: "${c}"\n`;
    const { objects, rendered } = upgrade(previous, () => [secret('c', { file: file(random(), random(), random()) })]);
    const drawn = /"(\w+)"/.exec(decoded(rendered[0], 'file'))[1];
    expect(decoded(objects[0], 'file')).toBe(file(drawn, cache, db));
  });

  test("after its user's name, in whatever section", () => {
    expectKept(
      (password) => [
        secret('c', {
          file: `auth {\n  user: "app"\n  password: "${password}"\n}\npeer {\n  password: "${random()}"\n}\n`,
        }),
      ],
      (password) => [
        secret('c', { file: `auth {\n  users: [\n    { user: "app", password: "${password}" },\n  ]\n}\n` }),
      ],
    );
  });

  test('for two on one line', () => {
    const chart = (both) => [secret('db', { url: `s3://${both.slice(0, 10)}:${both.slice(10)}@store` })];
    expectKept(chart, chart, () => random(30));
  });

  test('in a Secret that an option has moved or prefixed', () => {
    for (const [name, namespace] of [
      ['db', 'other'],
      ['prod-db', 'shop'],
    ]) {
      expectKept(
        (password) => [secret(name, { password }, { namespace })],
        (password) => [secret('db', { password })],
      );
    }
  });

  test('for each of two Secrets of one name', () => {
    const chart = (both) =>
      ['a', 'b'].map((namespace, at) => secret('db', { password: both.substr(at * 12, 12) }, { namespace }));
    expectKept(chart, chart, () => random(24));
  });

  test('in a hook whose name is drawn too', () => {
    const old = random();
    const { objects, rendered } = upgrade([secret('db', { password: old })], () => {
      const password = random();
      return [
        secret('db', { password }),
        workload({ args: [`login ${password}`] }, {}, `migrate-${random(5, 'abcdefgh')}`),
      ];
    });
    expect(objects[1]).toEqual(workload({ args: [`login ${old}`] }, {}, rendered[1].metadata.name));
  });

  test('in the notes', () => {
    const { inText, rendered } = upgrade([secret('db', { password: 'old$&' })], () => [
      secret('db', { password: random() }),
    ]);
    expect(inText(`Log in with ${decoded(rendered[0], 'password')}.`)).toBe('Log in with old$&.');
  });

  test('and no finding shows it', () => {
    const old = random();
    const { findings, rendered } = upgrade(everywhere(old), () => everywhere(random()));
    expect(findings).toHaveLength(5);
    const told = JSON.stringify(findings.map(({ subject, ...rest }) => [subject.id, rest]));
    for (const value of [old, decoded(rendered[0], 'password')])
      expect(told).not.toMatch(new RegExp(`${value}|${base64(value).slice(0, 12)}`));
  });
});

describe('under another name', () => {
  test.each([
    ['a key', (password) => [secret('db', { password })], (password) => [secret('db', { ADMIN_PASS: password })]],
    ['a Secret', (password) => [secret('db', { password })], (password) => [secret('db-auth', { password })]],
    [
      'both, where the same variable reads it',
      (password) => [secret('db', { root: password }), workload({ env: [fromKey('PW', 'db', 'root')] })],
      (password) => [secret('auth', { admin: password }), workload({ env: [fromKey('PW', 'auth', 'admin')] })],
    ],
    [
      'a Secret that a pod reads whole',
      (password) => [secret('db', { password }), workload({ envFrom: [{ secretRef: { name: 'db' } }] })],
      (password) => [secret('auth', { password }), workload({ envFrom: [{ secretRef: { name: 'auth' } }] })],
    ],
    [
      'a variable that becomes a key',
      (password) => [workload({ env: [{ name: 'PW', value: password }] })],
      (password) => [secret('auth', { admin: password }), workload({ env: [fromKey('PW', 'auth', 'admin')] })],
    ],
  ])('%s', (_, before, after) => expectKept(before, after));
});

describe('what stays as the chart rendered it', () => {
  const expectUntouched = (previous, chart, options) => {
    const { objects, rendered, findings } = upgrade(previous, chart, options);
    expect(objects).toEqual(rendered);
    expect(findings).toEqual([]);
  };

  test('a value that the user gives, or that lookup keeps', () => {
    expectUntouched(everywhere(random()), () => everywhere('given'));
  });

  test('a new key, a new Secret, and one that was empty', () => {
    expectUntouched([secret('db', { password: 'given', empty: '', mode: 'lax' })], () => [
      secret('db', { password: 'given', empty: random(), token: random() }),
      secret('cache', { password: random() }),
    ]);
  });

  test('a new key of another sort than one that goes', () => {
    expectUntouched([secret('db', { ADMIN_PASSWORD: random(10) })], () => [
      secret('db', { ENCRYPTION_KEY: random(32) }),
    ]);
  });

  test('rollme, a random variable and the time', () => {
    let second = 10;
    const chart = () => [
      secret('db', { at: `2026-01-01T10:00:${second++}Z`, epoch: `17672616${second}` }),
      workload(
        { env: [{ name: 'RESTART', value: random() }] },
        { rollme: random(5), 'checksum/roll': sha256(random()) },
      ),
    ];
    expectUntouched(chart(), chart);
  });

  test('every copy of a password whose Secret is recreated', () => {
    expectUntouched(everywhere(random()), () => everywhere(random()), { recreate: ['db'] });
  });

  test('but not the passwords of other Secrets', () => {
    const chart = () => [secret('db', { password: random() }), secret('cache', { password: random() })];
    const previous = chart();
    const { objects, rendered } = upgrade(previous, chart, { recreate: ['db'] });
    expect(objects).toEqual([rendered[0], previous[1]]);
  });
});

describe('the live Secret', () => {
  test('wins over the stored revision, in every copy', () => {
    const live = [secret('db', { password: 'rotated' }, { namespace: 'shop' })];
    expect(upgrade(everywhere(random()), () => everywhere(random()), { live }).objects).toEqual(everywhere('rotated'));
  });

  test('counts where the stored revision lacks it', () => {
    const live = [secret('db', { password: 'left' }, { namespace: 'shop' })];
    expect(upgrade([], () => everywhere(random()), { live }).objects).toEqual(everywhere('left'));
  });
});

describe('a salted hash', () => {
  const chart = (password) => [secret('db', { password, htpasswd: `admin:${bcrypt(password)}` })];
  const hashIn = ({ objects }) => decoded(objects[0], 'htpasswd').slice('admin:'.length);

  test('stays with its password, drawn or given', () => {
    const previous = chart('first-password');
    expect(upgrade(previous, () => chart(random())).objects).toEqual(previous);
    expect(upgrade(previous, () => chart('first-password')).objects).toEqual(previous);
  });

  test('is made for the kept password where it is new or stale', () => {
    expect(compareSync('kept', hashIn(upgrade([secret('db', { password: 'kept' })], () => chart(random()))))).toBe(
      true,
    );
    const live = [secret('db', { password: 'rotated' }, { namespace: 'shop' })];
    expect(compareSync('rotated', hashIn(upgrade(chart('kept'), () => chart(random()), { live })))).toBe(true);
  });

  test('follows a password that the user changes, shown or not', () => {
    expect(compareSync('second', hashIn(upgrade(chart('first'), () => chart('second'))))).toBe(true);
    const hidden = (password) => [secret('db', { htpasswd: `admin:${bcrypt(password)}` })];
    expect(compareSync('second', hashIn(upgrade(hidden('first'), () => hidden('second'))))).toBe(true);
  });
});

describe('a checksum of the Secret', () => {
  const chart = (mode) => () => [
    secret('db', { password: random(), mode }),
    workload({ envFrom: [{ secretRef: { name: 'db' } }] }, { 'checksum/secret': sha256(random()), rollme: random(5) }),
  ];
  const sumOf = (objects) => annotationsOf(objects[1])['checksum/secret'];

  test('changes exactly when the Secret does', () => {
    const installed = chart('lax')();
    const same = upgrade(installed, chart('lax')).objects;
    const changed = upgrade(same, chart('strict')).objects;
    expect(sumOf(same)).toBe(sumOf(installed));
    expect(annotationsOf(same[1]).rollme).not.toBe(annotationsOf(installed[1]).rollme);
    expect(sumOf(changed)).not.toBe(sumOf(same));
    expect(sumOf(upgrade(same, chart('strict')).objects)).toBe(sumOf(changed));
    expect(sumOf(upgrade(changed, chart('strict')).objects)).toBe(sumOf(changed));
    expect(sumOf(upgrade(changed, chart('strict'), { recreate: ['db'] }).objects)).not.toBe(sumOf(changed));
  });
});

describe('certificates', () => {
  const pem = (kind) => `-----BEGIN ${kind}-----\n${bytes(48).toString('base64')}\n-----END ${kind}-----\n`;
  const chart = () => {
    const authority = pem('CERTIFICATE');
    return [
      secret('tls', { 'ca.crt': authority, 'tls.key': pem('RSA PRIVATE KEY'), password: random() }),
      { apiVersion: 'a.io/v1', kind: 'Hook', metadata: { name: 'h' }, webhooks: [{ caBundle: base64(authority) }] },
    ];
  };

  test('are renewed, beside a password that is kept', () => {
    const previous = chart();
    const { objects, rendered } = upgrade(previous, chart);
    rendered[0].data.password = previous[0].data.password;
    expect(objects).toEqual(rendered);
  });

  test('are those of the interrupted revision in a repeat, whatever is live', () => {
    const previous = chart();
    const live = [secret('tls', { 'ca.crt': pem('CERTIFICATE') }, { namespace: 'shop' })];
    expect(upgrade(previous, chart, { live, keepsCertificates: true }).objects).toEqual(previous);
  });

  test('are all renewed where the release lacks one', () => {
    const previous = chart();
    delete previous[0].data['tls.key'];
    const { objects, rendered } = upgrade(previous, chart, { keepsCertificates: true });
    expect(objects[1]).toEqual(rendered[1]);
  });

  test('a key with no certificate is a password', () => {
    const signing = (key) => [secret('jwt', { key })];
    expectKept(signing, signing, () =>
      generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }),
    );
  });
});

describe('a refusal', () => {
  const [old, other] = ['Xk3fPq9ZrT2mWb7c', 'Hn5sLd8VyG4jQe6a'];
  test.each([
    ['a key that may be renamed', [secret('db', { root: old })], () => [secret('db', { admin: random() })]],
    [
      'two heirs of one key',
      [secret('db', { password: old })],
      () => [secret('db', { 'a-password': random(), 'b-password': random() })],
    ],
    ["another person's Secret", [secret('alice', { password: old })], () => [secret('db', { password: random() })]],
    [
      'a file in another format',
      [secret('db', { file: `pw=${old}` })],
      () => [secret('db', { file: `<a>${random()}</a>` })],
    ],
    [
      'a URL with another user',
      [secret('db', { url: 'pg://a:hunter@db' })],
      () => [secret('db', { url: `pg://b:${random()}@db` })],
    ],
    ['a URL that becomes a password', [secret('db', { a: `pg://a:${old}@db` })], () => [secret('db', { a: random() })]],
    [
      'two passwords that become one',
      [secret('db', { a: old, b: other })],
      (password = random()) => [secret('db', { a: password, b: password })],
    ],
    [
      'a password that may break a script',
      [secret('db', { password: `${old}; $x` })],
      (password = random()) => [secret('db', { password, script: `login ${password} now` })],
    ],
    [
      'a password of which the release has only a digest',
      [secret('db', { digest: sha256(old) })],
      (password = random()) => [secret('db', { password, digest: sha256(password) })],
    ],
  ])('for %s names the way on, and no password', (_, previous, chart) => {
    let failure;
    try {
      upgrade(previous, chart);
    } catch (error) {
      failure = error;
    }
    expect(failure?.message).toMatch(/^refused: /);
    expect(failure.remedy).toContain('--recreate Secret/db');
    expect(failure.message + failure.remedy).not.toContain(old);
    expect(upgrade(previous, chart, { recreate: ['db'] }).findings).toEqual([]);
  });
});

describe('a second render', () => {
  const asks = (next, previous) => mayHaveDrawn(read(next), read(previous), 'shop');

  test('is not needed for a new image, label or rollme', () => {
    const chart = (version) => [
      secret('db', { password: 'same' }, { labels: { version } }),
      configMap('c', { level: version }),
      workload({ image: `oauth:${version}`, env: [fromKey('PASSWORD', 'db', 'password')] }, { rollme: random() }),
    ];
    expect(asks(chart('2'), chart('1'))).toBe(false);
  });

  test('is needed where any place of a password differs', () => {
    const [next, previous] = [everywhere(random()), everywhere(random())];
    for (const [index, object] of next.entries()) expect(asks([object], [previous[index]])).toBe(true);
  });
});

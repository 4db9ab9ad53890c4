import { createCipheriv, generateKeyPairSync } from 'node:crypto';
import { compareSync } from 'bcryptjs';
import { describe, expect, test, vi } from 'vitest';
import { certificate } from '../support/certificates.ts';
import {
  annotationsOf,
  ASCII,
  base64,
  bcrypt,
  bytes,
  configMap,
  decoded,
  fromKey,
  plainSecret,
  random,
  secret,
  sha256,
  upgrade,
  urlquery,
  uuid,
  workload,
} from '../support/drawing-charts.ts';

/** `chart` takes its password. The upgrade must give what the new chart gives for the old password. */
async function expectKept(before, after = before, draw: any = random, old = draw(), options = {}) {
  expect((await upgrade(before(old), () => after(draw()), options)).objects).toEqual(after(old));
}

async function expectUntouched(previous, chart, options = {}) {
  const { objects, rendered, findings } = await upgrade(previous, chart, options);
  expect(objects).toEqual(rendered);
  expect(findings).toEqual([]);
}

const refusalOf = (...args: Parameters<typeof upgrade>) =>
  upgrade(...args).then(
    () => 'not refused',
    (error) => `${error.message}\n${error.remedy}`,
  );
const CHANGED = { values: { mode: 'new' } };
const reader = (name = 'db', key = 'password') => workload({ env: [fromKey('PW', name, key)] });
const hook = (object, event = 'pre-upgrade') => ({
  ...object,
  metadata: { ...object.metadata, annotations: { 'helm.sh/hook': event } },
});
const alone = (password) => [secret('db', { password })];

const everywhere = (password) => [
  secret('db', { password, url: `postgres://app:${urlquery(password)}@db:5432/app`, twice: base64(password) }),
  plainSecret('app', { 'app.json': JSON.stringify({ é: 'ü', db: { password } }), digest: sha256(password) }),
  secret('pull', { '.dockerconfigjson': JSON.stringify({ auths: { r: { auth: base64(`robot:${password}`) } } }) }),
  configMap('settings', { 'app.ini': `[db]\nuser = app\npassword = ${password}\nport = 5432\n` }),
  workload({ env: [{ name: 'DB', value: password }], args: ['serve', `--auth=${password}`] }),
];

describe('a drawn password stays', () => {
  test.each([
    ['randAlphaNum', () => random()],
    ['randAlphaNum 6', () => random(6)],
    ['randAlphaNum 64', () => random(64)],
    ['randNumeric', () => random(12, '0123456789')],
    ['uuidv4', uuid],
    ['randBytes', () => bytes(24).toString('base64')],
    ['randAlphaNum | b64enc', () => base64(random(20))],
    ['randAscii', () => random(24, ASCII)],
  ])('with every copy, though the values change: %s', async (_, draw) => {
    for (let round = 0; round < 12; round++) await expectKept(everywhere, everywhere, draw, draw(), CHANGED);
  });

  const inText = {
    alone: (password) => password,
    line: (password) => `password = ${password}\nport = 1\n`,
    json: (password) => JSON.stringify({ password, port: 1 }),
    url: (password) => `pg://app:${urlquery(password)}@db`,
    encoded: (password) => base64(`password = ${password}\nport = 1\n`),
  };

  describe.each(Object.entries(inText))('though two draws agree in part by chance: %s', (_, text) => {
    test.each([
      ['w0bHHOK2yKaKTLqa', 'Jeoebj34/IkWnOhp', 'Z7gMEE/QgpUg4Egi'],
      ['d4Ca61wzlmGG0Cj8', 'x2KLthBt3w08lwA0', 'xTJjUVOT0e1SZ5c0'],
      ['d4Ca61wzlmGG0Cj8', '2KLthBt3w08lwA0/', 'xTJjUVOT0e1SZ5c/'],
      [')/`TpFQO<2', 'EqA*?Im.[&', '$VP3m+SVW&'],
    ])('%s after %s and %s', async (old, ...draws) => {
      const chart = (password) => [secret('db', { config: text(password) })];
      await expectKept(chart, chart, () => draws.shift() ?? random(old.length), old);
    });
  });

  test('in places that are new', () => expectKept(alone, everywhere));

  test('in a URL whose host changes, where a key has it too', () => {
    const chart = (host) => (password) => [secret('db', { url: `redis://:${password}@${host}/0`, password })];
    return expectKept(chart('cache'), chart('cache-primary:6379'));
  });

  test('from data to stringData, and back', async () => {
    const plain = (password) => [plainSecret('db', { password })];
    await expectKept(alone, plain);
    await expectKept(plain, alone);
  });

  test('as bytes that are no text', () => expectKept(alone, alone, () => bytes(32)));

  test('beside a cut of it, old or new', async () => {
    const chart = (password) => [secret('db', { password, short: password.slice(0, 8) })];
    await expectKept(chart, chart, () => random(24));
    await expectKept(alone, chart, () => random(24));
  });

  test('with a cut of its digest outside the Secrets', () =>
    expectKept(alone, (password) => [...alone(password), configMap('c', { id: sha256(password).slice(0, 32) })]));

  test.each([
    ['SQL', (text) => `PASSWORD '${text.replaceAll("'", "''")}';`],
    ['XML', (text) => `<a>${text.replaceAll('&', '&amp;').replaceAll("'", '&#39;')}</a>`],
  ])('with the escapes that it had in %s, and is refused at a new place that may need some', async (_, escaped) => {
    const [old, chart] = ["it's&Secret12345", (password) => [secret('db', { password, file: escaped(password) })]];
    await expectKept(chart, chart, random, old);
    expect(await refusalOf(alone(old), () => chart(random()))).toContain('may have to be escaped');
  });

  test('for two on one line', () => {
    const chart = (both) => [secret('db', { url: `s3://${both.slice(0, 10)}:${both.slice(10)}@store` })];
    return expectKept(chart, chart, () => random(30));
  });

  test("for each user of a file, and a newcomer gets nobody else's", async () => {
    const file = (users) =>
      users.map(([name, password]) => `${name}:\n  password: ${password}\n  role: ${name}s\n`).join('');
    const [ann, bob] = [random(), random()];
    const { objects, rendered } = await upgrade(
      [
        secret('db', {
          file: file([
            ['ann', ann],
            ['bob', bob],
          ]),
        }),
      ],
      () => [secret('db', { file: file(['cy', 'bob', 'ann'].map((name) => [name, random()])) })],
    );
    const drawn = /password: (\w+)/.exec(decoded(rendered[0], 'file'))![1];
    expect(decoded(objects[0], 'file')).toBe(
      file([
        ['cy', drawn],
        ['bob', bob],
        ['ann', ann],
      ]),
    );
  });

  test('in a hook whose name is drawn too', async () => {
    const old = random();
    const { objects, rendered } = await upgrade(alone(old), (password = random()) => [
      ...alone(password),
      workload({ args: [`login ${password}`] }, {}, `migrate-${random(5, 'abcdefgh')}`),
    ]);
    expect(objects[1]).toEqual(workload({ args: [`login ${old}`] }, {}, rendered[1].metadata.name));
  });

  test('in the notes, and no finding shows it', async () => {
    const old = random();
    const { inText, rendered, findings, drawn } = await upgrade(everywhere(old), () => everywhere(random()));
    const fresh = decoded(rendered[0], 'password');
    expect(inText!(`Log in with ${fresh}.`)).toBe(`Log in with ${old}.`);
    expect(findings).toHaveLength(5);
    expect(JSON.stringify(findings.map(({ subject, ...rest }) => [subject?.id, rest]))).not.toMatch(
      new RegExp(`${old}|${fresh}`),
    );
    expect(drawn).toEqual(expect.arrayContaining([old, fresh]));
  });
});

describe('what changes as under Helm', () => {
  test('a value that the user gives', () => expectUntouched(everywhere(random()), () => everywhere('given')));

  test('a new key, a new Secret, and one that was empty', () =>
    expectUntouched([secret('db', { password: 'given', empty: '', mode: 'lax' })], () => [
      secret('db', { password: 'given', empty: random(), token: random() }),
      secret('cache', { password: random() }),
    ]));

  test.each([
    ['prefix', () => `new-${random()}`],
    ['length', () => `old-${random(20)}`],
  ])('another %s, where no workload reads the old value', (_, draw) =>
    expectUntouched(alone(`old-${random()}`), () => alone(draw())),
  );

  test("another tenant's Secret", () =>
    expectUntouched([secret('acme', { password: random() })], () => [secret('acme-labs', { password: random() })]));

  test('the password of a user who takes the place of another', () => {
    const users = (name) => [secret('db', { file: `- name: ${name}\n  role: a\n  password: ${random()}\n` })];
    return expectUntouched(users('alice'), () => users('mallory'));
  });

  test.each(['helm', 'argocd'])(
    'a list that has changed, and that each render has in another order: %s',
    async (host) => {
      let turn = 0;
      const chart = (last, password = random()) => {
        const names = turn++ % 2 ? ['ann', 'bob', last] : [last, 'ann', 'bob'];
        return [secret('db', { admins: names.join(','), file: `${names.join('\n')}\npw=${password}\n` })];
      };
      const old = random();
      const { objects } = await upgrade(chart('eve', old), () => chart('zoe'), { host });
      expect([decoded(objects[0], 'admins'), decoded(objects[0], 'file')]).toEqual([
        'ann,bob,zoe',
        `ann\nbob\nzoe\npw=${old}\n`,
      ]);
    },
  );

  test('an expiry', () => {
    let second = 0;
    const chart = () => [secret('db', { expires: `190000000${second++}` })];
    return expectUntouched(chart(), chart);
  });

  test('rollme, a random variable and the time', async () => {
    let second = 10;
    const chart = (password) => [
      secret('db', {
        password,
        at: `2026-01-0${second % 9}T10:00:${second++}Z`,
        epoch: `${Math.floor(Date.now() / 1000) + second}`,
      }),
      workload(
        { env: [{ name: 'RESTART', value: random() }], envFrom: [{ secretRef: { name: 'db' } }] },
        { rollme: random(5) },
      ),
    ];
    const old = random();
    const { objects, rendered } = await upgrade(chart(old), () => chart(random()));
    rendered[0].data.password = base64(old);
    expect(objects).toEqual(rendered);
  });

  test('every copy of a password whose Secret is recreated', () =>
    expectUntouched(everywhere(random()), () => everywhere(random()), { recreate: ['db'] }));

  test('also in a Secret that a workload reads', () => {
    const chart = (password = random()) => [
      ...alone(password),
      secret('app', { file: `pw=${password}\nx=1` }),
      reader('app', 'file'),
    ];
    return expectUntouched(chart(), chart, { recreate: ['db'] });
  });

  test('but not the passwords of other Secrets', async () => {
    const chart = () => [secret('db', { password: random() }), secret('cache', { password: random() })];
    const previous = chart();
    const { objects, rendered } = await upgrade(previous, chart, { recreate: ['db'] });
    expect(objects).toEqual([rendered[0], previous[1]]);
  });

  test('with no second render, where no Secret changes', async () => {
    const chart = (level) => [...alone('same'), configMap('c', { level }), workload({}, { rollme: random() })];
    expect((await upgrade(chart('1'), () => chart('2'))).renders).toBe(1);
  });
});

describe('a value that was set by hand', () => {
  const byHand = 'p@ss "w/rd"';
  const live = alone(byHand);

  test('stays at any length, with the escapes that its copies need, through later upgrades', async () => {
    const chart = (password = random()) => [
      secret('db', { password }),
      secret('app', { url: `pg://app:${password}@db`, json: `{"password": "${password}"}` }),
    ];
    const first = await upgrade(chart(), chart, { live });
    const second = await upgrade(first.objects, chart);
    expect(second.objects).toEqual(first.objects);
    expect(decoded(first.objects[0], 'password')).toBe(byHand);
    expect(decodeURIComponent(new URL(decoded(first.objects[1], 'url')).password)).toBe(byHand);
    expect(JSON.parse(decoded(first.objects[1], 'json')).password).toBe(byHand);
    expect(first.inText!(decoded(first.rendered[0], 'password'))).toBe('(hidden)');
  });

  const withCopy = (password = random()) => [...alone(password), configMap('c', { ini: `password=${password}\n` })];

  test('is not copied out of the Secrets, now or later', async () => {
    const previous = withCopy();
    const first = await upgrade(previous, withCopy, { live: alone('SetByHand0123456') });
    const second = await upgrade(first.objects, withCopy);
    expect([first.objects[1], second.objects[1]]).toEqual([previous[1], previous[1]]);
    expect(decoded(second.objects[0], 'password')).toBe('SetByHand0123456');
  });

  test('is refused where a new place outside would need it, and --pin goes on', async () => {
    expect(await refusalOf(alone(random()), withCopy, { live })).toContain('--pin Secret/db/password');
    const { objects, rendered, findings } = await upgrade(alone(random()), withCopy, {
      live,
      pin: ['Secret/db/password'],
    });
    expect([decoded(objects[0], 'password'), objects[1]]).toEqual([byHand, rendered[1]]);
    expect(findings.filter(({ level }) => level === 'warning')).toHaveLength(1);
  });
});

describe('a hash', () => {
  const encrypted = (text, iv = bytes(16)) => {
    const cipher = createCipheriv('aes-256-cbc', Buffer.alloc(32), iv);
    return Buffer.concat([iv, cipher.update(text), cipher.final()]).toString('base64');
  };

  describe.each([
    ['salted', (password, salt = random(8)) => `admin:${salt}:${sha256(salt + password)}`],
    ['salted and cut', (password, salt = random(8)) => `${salt}:${sha256(salt + password).slice(0, 32)}`],
    ['bcrypt for a shell', (password) => bcrypt(password).replaceAll('$', '$$$$')],
    ['encrypted', encrypted],
    ['encrypted, two blocks', (password) => encrypted(password.repeat(5))],
  ])('%s', (_, hashOf) => {
    const chart = (password) => () => [secret('db', { users: hashOf(password) })];

    test('stays while the values do', async () => {
      const previous = chart('first')();
      expect((await upgrade(previous, chart('first'))).objects).toEqual(previous);
    });

    test('is refused once they change, and both ways on work', async () => {
      const previous = chart('first')();
      for (let round = 0; round < 20; round++) {
        expect(await refusalOf(chart('first')(), chart('other'), CHANGED)).toMatch(
          /--pin Secret\/db\/users[^]*--recreate Secret\/db/,
        );
      }
      expect((await upgrade(previous, chart('other'), { ...CHANGED, pin: ['Secret/db/users'] })).objects).toEqual(
        previous,
      );
      await expectUntouched(previous, chart('other'), { ...CHANGED, recreate: ['db'] });
    });
  });

  test.each([64, 20])('that is new is refused while a password stays: %i digits', async (length) => {
    const chart = (password = random()) => [
      secret('db', { password, verifier: sha256(`${password}app`).slice(0, length) }),
    ];
    expect(await refusalOf(alone(random()), chart)).toContain('--recreate Secret/db');
    await expectUntouched(alone(random()), chart, { recreate: ['db'] });
  });
});

describe('a bcrypt hash', () => {
  const chart = (password) => [secret('db', { password, htpasswd: `admin:${bcrypt(password)}` })];
  const hashIn = ({ objects }) => decoded(objects[0], 'htpasswd').slice('admin:'.length);

  test.each([{}, CHANGED])('stays with its password: %j', async (options) => {
    const previous = chart(random());
    expect((await upgrade(previous, () => chart(random()), options)).objects).toEqual(previous);
  });

  test('is made for the password that stays, where it is new or stale', async () => {
    const old = random();
    expect(compareSync(old, hashIn(await upgrade(alone(old), () => chart(random()))))).toBe(true);
    const live = [secret('db', { password: 'rotated' })];
    expect(compareSync('rotated', hashIn(await upgrade(chart(old), () => chart(random()), { live })))).toBe(true);
  });

  test('follows a password that the user changes, beside one that stays', async () => {
    const given = (password) => [secret('db', { token: random(), htpasswd: `admin:${bcrypt(password)}` })];
    expect(compareSync('second', hashIn(await upgrade(given('first'), () => given('second'), CHANGED)))).toBe(true);
  });
});

describe('a checksum', () => {
  const chart =
    (mode, level = 'info') =>
    () => [
      secret('db', { password: random(), mode }),
      workload({}, { 'checksum/secret': sha256(random()) }),
      configMap('c', { level }),
    ];
  const sumOf = ({ objects }) => annotationsOf(objects[1])['checksum/secret'];

  test('changes when a Secret, a ConfigMap or a value does, and not otherwise', async () => {
    const installed = { objects: chart('lax')() };
    expect(sumOf(await upgrade(installed.objects, chart('lax')))).toBe(sumOf(installed));
    const changed = await upgrade(installed.objects, chart('strict'));
    expect(sumOf(changed)).not.toBe(sumOf(installed));
    expect(sumOf(await upgrade(changed.objects, chart('strict')))).toBe(sumOf(changed));
    expect(sumOf(await upgrade(changed.objects, chart('strict', 'debug')))).not.toBe(sumOf(changed));
    expect(sumOf(await upgrade(changed.objects, chart('strict'), CHANGED))).not.toBe(sumOf(changed));
    expect(sumOf(await upgrade(changed.objects, chart('strict'), { recreate: ['db'] }))).not.toBe(sumOf(changed));
  });
});

describe('a generated certificate', () => {
  const chart =
    (name = 'web') =>
    () => {
      const authority = certificate('ca');
      const { cert, key } = certificate('web', authority, [`DNS:${name}`]);
      return [
        secret('tls', { 'tls.crt': cert, 'tls.key': key }),
        {
          apiVersion: 'a.io/v1',
          kind: 'Hook',
          metadata: { name: 'h' },
          webhooks: [{ caBundle: base64(authority.cert) }],
        },
        configMap('c', { file: `ca: |\n  ${authority.cert.trim().replaceAll('\n', '\n  ')}\n` }),
      ];
    };

  test.each(['helm', 'argocd'])('stays with its key and every copy of its authority: %s', async (host) => {
    const previous = chart()();
    expect((await upgrade(previous, chart(), { ...CHANGED, host })).objects).toEqual(previous);
    expect((await upgrade(previous.slice(0, 2), chart(), { host })).objects).toEqual(previous);
  });

  test('is renewed where the user gives another authority of the same name', async () => {
    const signedBy = (authority) => () => {
      const { cert, key } = certificate('web', authority, ['DNS:web']);
      return [secret('tls', { 'tls.crt': cert, 'tls.key': key, 'ca.crt': authority.cert })];
    };
    const [first, second] = [signedBy(certificate('ca')), signedBy(certificate('ca'))];
    const previous = first();
    expect((await upgrade(previous, first)).objects).toEqual(previous);
    await expectUntouched(previous, second);
  });

  test('is renewed whole for another name', () =>
    expectUntouched([...chart()(), reader('tls', 'tls.key')], () => [...chart('api')(), reader('tls', 'tls.key')]));

  test('is renewed whole where its parts do not belong together', () =>
    expectUntouched([chart()()[0], ...chart()().slice(1)], chart()));

  test('is renewed whole in the last third of its life', async () => {
    const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 33 * 3_600_000);
    await expectUntouched(chart()(), chart()).finally(() => now.mockRestore());
  });

  test('a key with no certificate is a password', () =>
    expectKept(alone, alone, () => generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })));
});

describe('a value that a workload reads', () => {
  const old = 'Xk3fPq9ZrT2mWb7c';

  test.each([
    ['is drawn longer', { password: old }, () => ({ password: random(20) }), 'Secret/db/password'],
    [
      'moves within a file',
      { password: `pw=${old}\nx=1` },
      () => ({ password: `<a>${random()}</a>\nx=1` }),
      'Secret/db/password',
    ],
    [
      'is in a URL with another host',
      { password: `pg://a:${old}@db` },
      () => ({ password: `pg://a:${random()}@pg` }),
      'Secret/db/password',
    ],
    ['has another key', { password: old }, () => ({ admin: random() }), 'Secret/db/admin=password'],
  ])('and that %s is refused, and both ways on work', async (_, before, after, pin) => {
    const [previous, chart] = [[secret('db', before), reader()], () => [secret('db', after()), reader()]];
    const refusal = await refusalOf(previous, chart);
    expect(refusal).toContain(`--pin ${pin}`);
    expect(refusal).toContain('--recreate Secret/db');
    expect(refusal).not.toContain(old);
    const pinned = await upgrade(previous, chart, { pin: [pin] });
    expect(Object.values(pinned.objects[0].data)).toEqual([base64(before.password)]);
    expect((await upgrade(pinned.objects, chart, { pin: [pin] })).objects).toEqual(pinned.objects);
    await expectUntouched(previous, chart, { recreate: ['db'] });
  });

  test('and that becomes one with another is refused', async () => {
    const chart = (one = random(), other = one) => [secret('db', { admin: one, password: other }), reader()];
    expect(await refusalOf(chart(random(), old), chart)).toContain('--pin Secret/db/password');
  });

  test('and whose Secret has another name is refused', async () => {
    const chart = () => [secret('auth', { password: random() }), reader('auth')];
    expect(await refusalOf([...alone(old), reader()], chart)).toContain('--recreate Secret/db');
    await expectUntouched([...alone(old), reader()], chart, { recreate: ['db'] });
  });
});

describe("under Helm 3's post-renderer", () => {
  const host = 'helm3';

  test.each([
    [
      'holds a password that stays',
      (password = random()) => [...alone(password), hook(workload({ args: [password] }))],
    ],
    ['is a Secret that draws its own', () => [hook(alone(random())[0])]],
  ])('a hook that %s is refused', async (_, chart) => {
    expect(await refusalOf(chart(), chart, { host })).toContain('helm fixup upgrade');
    await expectUntouched(chart(), chart, { host, recreate: ['db'] });
  });

  test('a hook that runs only at an install does not count', async () => {
    const chart = (password = random()) => [...alone(password), hook(workload({ args: [password] }), 'pre-install')];
    const previous = chart();
    expect((await upgrade(previous, chart, { host })).objects).toEqual([previous[0]]);
  });
});

describe('with no second render', () => {
  const host = 'terraform';

  test('a value that changes and keeps its length is refused, and --pin keeps every copy', async () => {
    expect(await refusalOf(alone(random()), () => alone(random()), { host })).toMatch(
      /--pin Secret\/db\/password[^]*--recreate Secret\/db/,
    );
    await expectKept(everywhere, everywhere, random, random(), { host, pin: ['Secret/db/password'] });
    await expectUntouched(alone(random()), () => alone(random()), { host, recreate: ['db'] });
  });

  test('a bcrypt hash follows a pinned password', async () => {
    const chart = (password = random()) => [...alone(password), configMap('c', { users: `a:${bcrypt(password)}` })];
    const previous = chart();
    expect((await upgrade(previous, chart, { host, pin: ['Secret/db'] })).objects).toEqual(previous);
  });

  test('a key that goes while another comes is refused', async () => {
    expect(await refusalOf(alone(random()), () => [secret('db', { admin: random() })], { host })).toContain(
      '--pin Secret/db/admin=password',
    );
  });

  test('a value that the user gave, a version and a port change', async () => {
    const chart = (password, version) => [secret('db', { password, version, file: `port: 808${version.at(-1)}\n` })];
    await expectUntouched(chart('first-one', '1.2.3'), () => chart('other-one', '1.2.4'), {
      host,
      storedValues: { pw: 'first-one' },
    });
  });
});

describe('under Argo CD', () => {
  const host = 'argocd';

  test('a drawn value stays at any length, and outside Secrets too', async () => {
    const chart = (password) => [...alone(password), workload({}, { rollme: password.slice(0, 2) + 'x'.repeat(3) })];
    await expectKept(alone, alone, random, 'short', { host });
    await expectKept(everywhere, everywhere, random, random(), { host });
    await expectKept(chart, chart, random, random(), { host });
  });

  test('a checksum is the same before the first sync and after it, though a hook holds the password', async () => {
    const chart = (password) => [
      hook(secret('db', { password })),
      workload({}, { checksum: sha256(`file ${password}`) }),
    ];
    const { objects: first } = await upgrade([], () => chart(random()), { host });
    expect((await upgrade(first, () => chart(random()), { host })).objects).toEqual(first);
  });

  test('a hash that is no bcrypt hash is refused', async () => {
    expect(await refusalOf(alone(sha256(random())), () => alone(sha256(random())), { host })).toContain(
      '--pin Secret/db/password',
    );
  });

  test('the bcrypt hash of a given password stays while that does', async () => {
    const chart = (password) => [secret('db', { htpasswd: `admin:${bcrypt(password)}` })];
    const previous = chart('first');
    expect((await upgrade(previous, () => chart('first'), { host, values: { password: 'first' } })).objects).toEqual(
      previous,
    );
    await expectUntouched(previous, () => chart('other'), { host, values: { password: 'other' } });
  });
});

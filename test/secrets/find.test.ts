import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findInFile } from '../../main/repo/secrets/find.ts';
import { Masker, rewrite } from '../../main/repo/secrets/masker.ts';
import { githubToken, MASK, noise, password, pieceOf, privateKey } from './made-up.ts';

const [PASSWORD, KEY, WEAK] = [password('db'), privateKey(), ['hunter', '2'].join('')];
const HEX = Buffer.from(noise('hex', 16)).toString('hex');

function maskerOf(files: Record<string, string | Buffer>, key = 'key') {
  const masker = new Masker(Buffer.from(key));
  for (const [path, text] of Object.entries(files)) masker.learn(path, Buffer.from(text));
  return masker;
}
const shown = (path, text) => maskerOf({ [path]: text }).maskKnown(text);

test.each([
  ['config/secrets.yml', `production:\n  password: ${WEAK}\n`, WEAK],
  ['config/secrets.yml', `stripe: ${WEAK}-live # for billing\n`, `${WEAK}-live`],
  ['k8s/db-secret.yaml', `kind: Secret\ndata:\n  dsn: >\n    ${noise('k8s', 40)}\n`, noise('k8s', 40)],
  ['secrets/db_password', `${WEAK}\n`, WEAK],
  ['terraform.tfvars', `region = "eu-west-1"\ndb_password = "correct horse battery"\n`, 'correct horse battery'],
  ['prod.auto.tfvars.json', `{"admin_pass":"${WEAK}"}`, WEAK],
  ['.envrc', `export API_TOKEN=${PASSWORD}\r\n`, PASSWORD],
  ['token.json', `{"token": "${PASSWORD}", "scopes": ["mail"]}`, PASSWORD],
  ['token.txt', `${HEX}\n`, HEX],
  ['.env.test', `PORT=3000\nDB_PASSWORD='swordfish'\n`, 'swordfish'],
  ['.env.test', `DATABASE_URL=postgres://app:${WEAK}@localhost/app\n`, WEAK],
  ['.env.test', `SENTRY=${HEX}\n`, HEX],
  ['.env.test', `PIN_PASSWORD=804921\n`, '804921'],
  ['.env.test', `PASSWORD=schön&grün\n`, 'schön&grün'],
  ['.env.test', Buffer.from(`\ufeffTOKEN=${PASSWORD}\r\n`, 'utf16le'), PASSWORD],
  ['.netrc', `machine example.com login me password ${WEAK}\n`, WEAK],
  ['.pgpass', `localhost:5432:*:me:${WEAK}\n`, WEAK],
  ['.npmrc', `//registry.example/:_authToken=${PASSWORD}\n`, PASSWORD],
  ['config/master.key', HEX, HEX],
  ['tests/server.key', KEY, KEY.split('\n')[3]],
  ['deploy', KEY, KEY.split('\n')[3]],
  ['robot.json', JSON.stringify({ private_key: KEY }), KEY.split('\n')[3]],
])('%s is a secret file, and its value is masked in output (%#)', (path, text, value) => {
  expect(findInFile(path, Buffer.from(text)).isSecretFile).toBe(true);
  expect(
    maskerOf({ [path]: text })
      .mask(`got '${value}'.`)
      .replace(MASK, '*'),
  ).toBe(`got '*'.`);
});

test.each([
  ['app.py', 'connect("@")', githubToken()],
  ['app.py', 'connect("@")  # secretlint-disable-line', githubToken()],
  ['notes.md', 'Use @ for now.', ['xoxb', '2041', '9381', noise('slack', 24)].join('-')],
  ['pay.go', 'stripe.Key = "@"', ['sk', 'live', noise('stripe', 24)].join('_')],
  ['s3.js', "new S3('@')", `AK${'IA'}${noise('aws', 16).toUpperCase()}`],
  ['s3.py', 'aws_secret_access_key = "@"', noise('aws', 40)],
  ['maps.js', "load('@')", `AI${'za'}${noise('google', 35)}`],
  ['call.sh', 'curl -b @', ['eyJ', noise('a', 20), '.eyJ', noise('b', 30), '.', noise('c', 30)].join('')],
  ['call.sh', 'curl -H "Authorization: Bearer @"', noise('bearer', 30)],
  ['settings.py', 'DB_PASSWORD: str = "@"', WEAK],
  ['settings.py', 'KEY = os.getenv("API_KEY", "@")', HEX],
  ['db.rb', "connect('amqp://app:@@queue.internal/jobs')", PASSWORD],
  ['client.ts', 'const options = { apiKey: `@`, retries: 3 };', HEX],
  ['config/database.yml', 'password: @ # rotated', 'correcthorsebattery'],
  ['pom.xml', '<password>@</password>', PASSWORD],
  ['tests/test_api.py', 'token = "@"', HEX],
])('%s stays readable, with only the value masked in: %s', (path, line, value) => {
  const text = line.replace('@', value);
  expect(findInFile(path, Buffer.from(text)).isSecretFile).toBe(false);
  expect(shown(path, text).replace(MASK, '@')).toBe(line);
});

test.each([
  [
    'secrets.py',
    'import os\n\ndef token(n=32):\n    password = os.environ["DB_PASSWORD"]\n    secret = sha256_of(password)\n',
  ],
  ['tokenizer/token.json', '{"bos_token": "<s>", "unk_token": "[UNK]", "vocab": {"password": 128004, "secret": 7}}'],
  ['token.json', '[{"token": "hello", "id": 1}, {"token": null, "id": 2}]'],
  ['terraform.tfvars', 'region = "us-east-1"\ninstance_type = "t3.micro"\npassword = ""\n'],
  ['.envrc', 'use flake\nexport TOKEN=$(pass show api)\nexport PORT=3000\n# the password rotation is manual\n'],
  ['chart/templates/secret.yaml', 'data:\n  password: {{ .Values.password | b64enc }}\n'],
  ['.env.example', 'API_KEY=your-api-key-here\nPASSWORD=changeme\nURL=postgres://user:password@localhost/db\n'],
  ['.github/workflows/scan-secrets.yml', 'on: push\njobs:\n  scan:\n    runs-on: ubuntu-24.04\n'],
  ['theme.py', 'styles = {Token: "#d8dee9"}'],
  ['cert.pem', `-----BEGIN CERTIFICATE-----\n${noise('cert', 64)}\n-----END CERTIFICATE-----\n`],
  ['package.json', '{"dependencies": {"jsonwebtoken": "^9.0.2", "registry-auth-token": "5.0.0-beta1"}}'],
  ['package-lock.json', `{"integrity": "sha512-${noise('lock', 86)}=="}`],
  ['locales/de.json', '{"password": "Passwort", "token": "Sicherheitsmerkmal"}'],
  ['form.js', "const field = { password: 'confirm_password', token: 'ACCESS_TOKEN', key: 'step2_title' };"],
  ['tests/test_login.py', 'login(password="Short1!")\nlogin(password="password123")\n'],
  ['compose.yml', 'POSTGRES_PASSWORD: postgres\nTOKEN: $CI_TOKEN\nAPI_KEY: /run/secrets/api_key2\n'],
])('%s is shown as it is', (path, text) => {
  expect(findInFile(path, Buffer.from(text)).isSecretFile).toBe(false);
  expect(shown(path, text)).toBe(text);
});

test('ordinary values of a secret file are not masked', () => {
  const values = [
    'true',
    'localhost',
    '3000',
    'development',
    'http://localhost:3000/api/v1',
    'us-east-1',
    'myapp_test',
  ];
  const pairs = values.map((value, at) => `SETTING_${at}=${value}`);
  const env = [...pairs, 'DB_PASSWORD=postgres', 'AUTH=true', 'SECRET=test-secret', 'TOKEN=', 'PASS=swordfish'].join(
    '\n',
  );
  const yaml = 'host: db.internal.example.com\nport: 5432\nadapter: postgresql\npassword: mypassword-2024x\n';
  const output = `${values.join(' ')} postgres test-secret db.internal.example.com 5432 swordfishing mypassword`;
  expect(maskerOf({ '.env': env, 'secrets.yml': yaml }).mask(output)).toBe(output);
});

test.each([
  ['in a header', (value) => Buffer.from(`me:${value}`).toString('base64').slice(4, -4)],
  ['in a URL', encodeURIComponent],
  ['in JSON', (value) => JSON.stringify(value).slice(1, -1)],
])('a value is masked when it is spelled as %s', (_, spell) => {
  const value = `a"b/${PASSWORD}`;
  expect(maskerOf({ '.env': `TOKEN='${value}'` }).mask(spell(value))).toMatch(new RegExp(`^${MASK.source}.{0,3}$`));
});

test('no piece is left of a value that was cut, wherever and however', () => {
  const secrets = [githubToken(), PASSWORD, 'correcthorsebatterystaple'];
  const masker = maskerOf({ '.env': secrets.map((value) => `TOKEN=${value}`).join('\n') });
  const cuts = fc.constantFrom('...', '…', '[…]', '[12 chars]', '\n...\n', '\n[1,024 bytes of output cut]\n');
  return fc.assert(
    fc.property(fc.constantFrom(...secrets), fc.nat(40), fc.nat(40), cuts, (secret, head, tail, cut) => {
      const text = `'${secret.slice(0, head)}${cut}${secret.slice(tail)}' != ''`;
      expect(pieceOf(secret, masker.mask(text))).toBeUndefined();
    }),
    { seed: 12, numRuns: 1000 },
  );
});

test.each([
  ['whole', KEY],
  ['cut short', KEY.slice(0, 400)],
  ['as a literal', JSON.stringify(KEY)],
  ['in quoted lines', KEY.replace(/(.+)\n/g, '  "$1\\n" +\r\n')],
])('a key that nobody knew of is masked %s, and keeps its lines', (_, text) => {
  const masked = maskerOf({}).mask(text);
  expect(pieceOf(KEY, masked)).toBeUndefined();
  expect(masked.split('\n')).toHaveLength(text.split('\n').length);
});

test('masking a file and restoring it gives back every byte', () => {
  const secrets = [`token = "${PASSWORD}"`, githubToken(), githubToken('other'), githubToken().slice(9), KEY];
  const part = fc.oneof(fc.constantFrom(...secrets, '\r\n', '\n', 'é', '\ufeff', '$&'), fc.string());
  return fc.assert(
    fc.property(fc.array(part), fc.constantFrom('utf8', 'latin1'), (parts, encoding) => {
      const bytes = Buffer.from(parts.join(' '), encoding);
      const masker = maskerOf({ 'app.py': bytes });
      const masked = masker.maskFile(bytes);
      expect([PASSWORD, githubToken(), KEY.split('\n')[2]].filter((value) => masked.includes(value))).toEqual([]);
      expect(rewrite(masked, (text) => masker.unmask(text))).toEqual(bytes);
    }),
    { seed: 12, numRuns: 300 },
  );
});

test('a mask tells values apart, and says nothing to one who lacks the key', () => {
  const masks = [
    maskerOf({}).mask(githubToken()),
    maskerOf({}).mask(githubToken('b')),
    maskerOf({}, 'other').mask(githubToken()),
  ];
  expect(new Set(masks).size).toBe(3);
  expect(maskerOf({}).mask(githubToken())).toBe(masks[0]);
});

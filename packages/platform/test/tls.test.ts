import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { splitTls } from '../src/tls.ts';

const FILE = fileURLToPath(import.meta.url);
const ca = readFileSync(FILE, 'utf8');

test.each([
  ['sslmode=disable', false],
  ['useSSL=false', false],
  ['sslmode=prefer', { verify: 'nothing' }],
  ['sslmode=require', { verify: 'nothing' }],
  ['ssl-mode=REQUIRED', { verify: 'nothing' }],
  [`sslmode=no-verify&sslrootcert=${FILE}`, { verify: 'nothing', ca }],
  [`sslmode=require&sslrootcert=${FILE}`, { verify: 'authority', ca }],
  [`ssl_mode=VERIFY_CA&ssl_ca=${FILE}`, { verify: 'authority', ca }],
  ['sslmode=verify-ca', { verify: 'host' }],
  ['sslMode=VERIFY_IDENTITY', { verify: 'host' }],
  ['sslmode=require&sslrootcert=system', { verify: 'host' }],
  [`sslrootcert=${FILE}`, { verify: 'host', ca }],
  ['sslaccept=strict', { verify: 'host' }],
  ['ssl=false&tls=true', { verify: 'host' }],
])('%s is read, and taken out of the URL', (query, tls) => {
  expect(splitTls(`mysql://a:b@c/d?x=1&${query}`)).toEqual({ url: 'mysql://a:b@c/d?x=1', tls });
});

test('a URL that says nothing of TLS is left as it is', () => {
  const url = 'postgres://a@/d?host=/run/postgresql&options=-c%20x=1';
  expect(splitTls(url)).toEqual({ url });
});

test('a value that nobody knows is refused, and not taken for plaintext', () => {
  expect(() => splitTls('mysql://c/d?ssl-mode=please')).toThrow(/"ssl-mode" has an unknown value/);
});

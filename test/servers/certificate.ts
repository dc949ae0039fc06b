import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A certificate for `localhost` alone, from a private authority whose own is in the file `authority`. */
export function useCertificate() {
  const cwd = mkdtempSync(join(tmpdir(), 'recado-test-'));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const make = (name, more) =>
    execFileSync(
      'openssl',
      `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.crt${more}`.split(
        ' ',
      ),
      { cwd, stdio: 'pipe' },
    );
  make('authority', '');
  make('localhost', ' -CA authority.crt -CAkey authority.key -addext subjectAltName=DNS:localhost');
  const [cert, key] = ['crt', 'key'].map((end) => readFileSync(join(cwd, `localhost.${end}`), 'utf8'));
  return { tls: { cert, key }, authority: join(cwd, 'authority.crt') };
}

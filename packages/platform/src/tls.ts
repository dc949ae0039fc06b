// Each driver reads one spelling of TLS in a URL, and some connect in plaintext when they meet another. So the
// spellings of psql, mysql, JDBC, Go and Prisma are all read here, and mean what they mean to those.
import { readFileSync } from 'node:fs';
import type { ConnectionOptions } from 'node:tls';

interface Tls {
  /** Whether the server's certificate must be signed by a trusted authority, and also name the host. */
  verify: 'nothing' | 'authority' | 'host';
  ca?: string;
  cert?: string;
  key?: string;
}

const SWITCHES = ['sslmode', 'ssl', 'tls', 'usessl', 'requiressl', 'sslaccept'];
const FILES = new Map<string, 'ca' | 'cert' | 'key'>([
  ['sslrootcert', 'ca'],
  ['sslca', 'ca'],
  ['sslcert', 'cert'],
  ['sslkey', 'key'],
]);

/** From the weakest to the strongest. */
const MODES = {
  off: ['disable', 'disabled', 'false', '0'],
  unverified: ['noverify', 'skipverify', 'acceptinvalidcerts'],
  encrypted: ['allow', 'prefer', 'preferred', 'require', 'required'],
  authority: ['verifyca'],
  host: ['verifyfull', 'verifyidentity', 'strict', 'true', '1'],
};
type Mode = keyof typeof MODES;

const plain = (word: string): string => word.toLowerCase().replace(/[-_]/g, '');

/** Takes the TLS parameters out of a URL. `tls` is false if they turn it off, and missing if there are none. */
export function splitTls(given: string): { url: string; tls?: Tls | false } {
  const [address = '', ...query] = given.split('?');
  const parameters = new URLSearchParams(query.join('?'));
  const modes: Mode[] = [];
  const files: Omit<Tls, 'verify'> = {};
  for (const [name, value] of [...parameters]) {
    const file = FILES.get(plain(name));
    if (file === 'ca' && value === 'system') modes.push('host');
    else if (file) files[file] = readFileSync(value, 'utf8');
    else if (SWITCHES.includes(plain(name))) modes.push(parseMode(name, value));
    else continue;
    parameters.delete(name);
  }
  if (modes.length === 0 && Object.keys(files).length === 0) return { url: given };

  const url = parameters.size > 0 ? `${address}?${parameters}` : address;
  const mode = (Object.keys(MODES) as Mode[]).findLast((mode) => modes.includes(mode)) ?? 'host';
  return {
    url,
    tls: mode !== 'off' && { ...files, verify: chooseVerification(mode, files.ca !== undefined) },
  };
}

function parseMode(name: string, value: string): Mode {
  const mode = (Object.keys(MODES) as Mode[]).find((mode) => MODES[mode].includes(plain(value)));
  if (mode) return mode;
  throw new Error(`"${name}" has an unknown value. Write sslmode=require, verify-ca, verify-full or disable`);
}

/** Anybody can have a certificate from a public authority, so without a private one the host is checked too. */
function chooseVerification(mode: Mode, hasAuthority: boolean): Tls['verify'] {
  if (mode === 'unverified' || (mode === 'encrypted' && !hasAuthority)) return 'nothing';
  return mode === 'host' || !hasAuthority ? 'host' : 'authority';
}

/** The options for `tls.connect`. */
export const tlsOptions = ({ verify, ...files }: Tls): ConnectionOptions => ({
  ...files,
  rejectUnauthorized: verify !== 'nothing',
  ...(verify !== 'host' && { checkServerIdentity: () => undefined }),
});

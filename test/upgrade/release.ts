// The released commit, built from the project's history with its own lock file.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const COMMIT = '9ef3909';

export const RELEASE = join(tmpdir(), `recado-release-${COMMIT}`);
export const RELEASED_BIN = join(RELEASE, 'dist/recado.js');

export function setup() {
  const built = join(RELEASE, 'built');
  if (existsSync(built)) return;
  rmSync(RELEASE, { recursive: true, force: true });
  mkdirSync(RELEASE);
  execSync('tar -x', { cwd: RELEASE, input: execSync(`git archive ${COMMIT}`, { maxBuffer: 2 ** 28 }) });
  execSync('npm run setup', { cwd: RELEASE, stdio: 'inherit' });
  writeFileSync(built, '');
}

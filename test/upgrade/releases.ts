// The released commits, each built from the project's history with its own lock file.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function release(version, format, commit) {
  const folder = join(tmpdir(), `recado-release-${commit}`);
  return { version, format, commit, folder, bin: join(folder, 'dist/recado.js') };
}

export const V0_1 = release('0.1.0', 1, '9ef3909');
export const V0_2 = release('0.2.0', 2, 'acc66ce');

/** Vitest's global setup. It builds only what an earlier run has not. */
export function setup() {
  for (const { commit, folder } of [V0_1, V0_2]) {
    const built = join(folder, 'built');
    if (existsSync(built)) continue;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    execSync('tar -x', { cwd: folder, input: execSync(`git archive ${commit}`, { maxBuffer: 2 ** 28 }) });
    execSync('npm run setup', { cwd: folder, stdio: 'inherit' });
    writeFileSync(built, '');
  }
}

import { existsSync } from 'node:fs';
import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { StartupError } from '@recado/platform/lifecycle';
import { USUAL_NAMES } from '../config/load.ts';

/** The build copies these from examples/starter. The config is written last, so that a failed run can be repeated. */
const STARTERS = ['.env.example', 'agent.test.ts', 'recado.config.ts'];
const IGNORED = ['.env', '.recado/'];

export async function init(): Promise<void> {
  const existing = USUAL_NAMES.find((name) => existsSync(name));
  if (existing) throw new StartupError(`There is already a ${existing} here. It was left as it is.`);

  await ignoreInGit();
  for (const name of STARTERS) {
    const isThere = existsSync(name);
    if (!isThere)
      await writeFile(name, await readFile(new URL(`starter-${name}.txt`, import.meta.url)), { flag: 'wx' });
    console.log(isThere ? `Left ${name} as it is.` : `Wrote ${name}.`);
  }
  console.log(
    '\nRun "npx recado dev", and ask: Where is order 1001?\n' +
      'To test the agent, run "npm install -D vitest" and "npx vitest run".',
  );
}

async function ignoreInGit(): Promise<void> {
  const text = existsSync('.gitignore') ? await readFile('.gitignore', 'utf8') : '';
  const bare = (line: string): string => line.trim().replace(/^\/|\/$/g, '');
  const present = text.split('\n').map(bare);
  const missing = IGNORED.filter((entry) => !present.includes(bare(entry)));
  if (missing.length === 0) return;

  const end = text.includes('\r\n') ? '\r\n' : '\n';
  await appendFile('.gitignore', (/[^\n]$/.test(text) ? end : '') + missing.join(end) + end);
  console.log(`Added ${missing.join(' and ')} to .gitignore.`);
}

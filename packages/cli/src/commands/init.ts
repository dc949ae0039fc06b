import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { StartupError } from '@recado/platform/lifecycle';
import { USUAL_NAMES } from '../config/load.ts';

const FILE = 'recado.config.ts';

/** The build puts examples/starter/recado.config.ts here. */
const STARTER = new URL('starter.config.ts', import.meta.url);

export async function init(): Promise<void> {
  const existing = USUAL_NAMES.find((name) => existsSync(name));
  if (existing) throw new StartupError(`There is already a ${existing} here. It was left as it is.`);

  await writeFile(FILE, await readFile(STARTER), { flag: 'wx' });
  console.log(`Wrote ${FILE}. Run "npx recado dev", and ask: Where is order 1001?`);
}

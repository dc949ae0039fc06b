import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '@recado/text';

export const ENV_FILE = '.env';

/** The variables that were set from the file. A reload may change only these. */
let taken: string[] = [];

/** Adds the variables of ./.env that are not already set in the environment. */
export async function loadEnvFile(): Promise<void> {
  const variables = await read().catch((error: unknown) => {
    throw new Error(`Cannot read ${ENV_FILE}: ${messageOf(error)}`);
  });
  for (const name of taken) delete process.env[name];
  taken = Object.keys(variables).filter((name) => process.env[name] === undefined);
  for (const name of taken) process.env[name] = variables[name];
}

async function read(): Promise<Record<string, string>> {
  // A folder named .env is a Python virtual environment.
  if (statSync(ENV_FILE, { throwIfNoEntry: false })?.isDirectory() !== false) return {};
  // dotenv is used because Node 20's own parser loses the variable that follows an indented comment.
  const [{ parse }, { decodeText }] = await Promise.all([import('dotenv'), import('@recado/readers/text')]);
  return parse(decodeText(readFileSync(ENV_FILE)).text);
}

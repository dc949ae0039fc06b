import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const WORK = fromRoot('clients/.check');
export const PYTHON = `${WORK}/venv/bin/python`;

/** Runs a program that knows of this Recado and its stand-in alone, and gives what it printed. */
export async function run({ api, gemini }, program, ...args) {
  const env = {
    PATH: process.env.PATH,
    HOME: WORK,
    ...gemini.settings,
    RECADO_URL: api.url,
    RECADO_API_KEY: api.key,
    OTEL_SDK_DISABLED: 'true',
    PYTHONUTF8: '1',
  };
  try {
    return (await promisify(execFile)(program, args, { cwd: WORK, env, timeout: 240_000 })).stdout;
  } catch ({ message, stdout }) {
    throw new Error(`${message}\n${stdout}`);
  }
}

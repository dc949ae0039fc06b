import { RecadoProcess } from '@recado/testing';
import { afterAll } from 'vitest';
import { CONFIG } from '../behaviour/recado.ts';

/** Gives a function that keeps a server or a proxy until the file's tests end. */
export function useScratch() {
  const kept = [];
  afterAll(() => Promise.all(kept.map((one) => (one.remove ? one.remove() : one.close()))));
  return async (starting) => {
    const started = await starting;
    kept.push(...[started].flat());
    return started;
  };
}

/** Runs a command to its end, and gives what it printed. */
export async function printedBy(args, settings) {
  const recado = new RecadoProcess(args, { RECADO_CONFIG: CONFIG, ...settings });
  return { code: await recado.exited, text: recado.stdout + recado.stderr };
}

/** The doctor's line about one subject. */
export async function diagnosis(subject, settings) {
  const { text } = await printedBy(['doctor'], { RECADO_CONFIG: '', ...settings });
  return text.split('\n').find((line) => line.slice(6).startsWith(subject));
}

import { fileURLToPath } from 'node:url';
import { Deployment, RecadoProcess } from '@recado/testing';

/** Runs `work` against a new embedded Recado with no embedder. */
export async function withRecado<T>(work: (recado: Deployment) => Promise<T>): Promise<T> {
  const config = fileURLToPath(new URL('recado.config.ts', import.meta.url));
  const recado = await Deployment.start('embedded', { config, settings: { GEMINI_API_KEY: '' } });
  return work(recado).finally(() => recado.stop());
}

export const command = ({ api, settings }: Deployment, ...args: string[]): RecadoProcess =>
  new RecadoProcess(args, { ...settings, RECADO_URL: api.url });

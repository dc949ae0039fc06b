import { fileURLToPath } from 'node:url';
import { Deployment, RecadoProcess } from '@recado/testing';

/** Runs `work` against a new embedded Recado with no embedder. `bin` is the command of another build. */
export async function withRecado<T>(work: (recado: Deployment) => Promise<T>, bin?: string): Promise<T> {
  const config = fileURLToPath(new URL('recado.config.ts', import.meta.url));
  const recado = await Deployment.start('embedded', { config, bin, settings: { GEMINI_API_KEY: '' } });
  return work(recado).finally(() => recado.stop());
}

export const command = ({ api, settings, bin }: Deployment, ...args: string[]): RecadoProcess =>
  new RecadoProcess(args, { ...settings, RECADO_URL: api.url }, { bin });

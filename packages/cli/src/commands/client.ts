import type { Settings } from '@recado/platform';
import { Client } from '@recado/sdk/client';

/** Commands that act on data are HTTP clients of a running Recado, so they work in both modes. */
export function clientFor({ RECADO_URL, PORT, RECADO_API_KEYS }: Settings): Client {
  return new Client({ url: RECADO_URL ?? `http://127.0.0.1:${PORT}`, key: RECADO_API_KEYS[0] });
}

// The `recado` command, with the shop example as its config unless RECADO_CONFIG names another.
import { fileURLToPath } from 'node:url';

process.env.RECADO_CONFIG ||= fileURLToPath(new URL('../examples/shop/recado.config.ts', import.meta.url));
await import('../dist/recado.js');

// Starts the shop in a scratch folder, and types a short conversation into `recado chat`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const STORY = [
  'me mostre tênis nike',
  'e aquele preto?',
  'o que é a suite alexa?',
  '/finish',
  'qual era aquele com palmilha de cortica?',
];

const recado = fileURLToPath(new URL('../../scripts/shop.mjs', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'recado-demo-'));
const env = {
  ...process.env,
  RECADO_CONFIG: '',
  RECADO_DATA_DIR: folder,
  PORT: '0',
  DASHBOARD_PORT: '0',
  LOG_LEVEL: 'warn',
};

const server = spawn(process.execPath, [recado, 'dev'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
const stopped = once(server, 'exit');
process.exitCode = 1;

for await (const line of createInterface(server.stdout)) {
  console.log(line);
  const url = /ready at (http[^\s,]+)/.exec(line)?.[1];
  if (!url) continue;
  const chat = spawnSync(process.execPath, [recado, 'chat'], {
    env: { ...env, RECADO_URL: url },
    input: STORY.join('\n'),
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  process.exitCode = chat.status ?? 1;
  break;
}

server.kill();
await stopped;
rmSync(folder, { recursive: true });

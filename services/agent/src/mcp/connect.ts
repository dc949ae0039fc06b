import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { McpServerConfig } from '@recado/sdk';
import { messageOf } from '@recado/text';

/** Long enough for `npx` to fetch a server. */
const CONNECT_MS = 60_000;
const STDERR_CHARS = 1_000;

export const newClient = (): Client => new Client({ name: 'recado', version: '1' });

export async function connect(client: Client, config: McpServerConfig): Promise<void> {
  const options = { timeout: CONNECT_MS };
  if ('url' in config) {
    const requestInit = { headers: config.headers };
    return client.connect(new StreamableHTTPClientTransport(new URL(config.url), { requestInit }), options);
  }

  const { command, args, env, cwd } = config;
  const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
  // Only what a server prints before its first call is ever logged: after that it may quote users.
  let printed = '';
  transport.stderr?.on('data', (chunk: Buffer) => {
    printed = `${printed}${chunk}`.slice(-STDERR_CHARS);
  });
  await client.connect(transport, options).catch((error: unknown) => {
    throw new Error(`${messageOf(error)} ${printed}`.trim());
  });
}

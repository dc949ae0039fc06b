import {
  Client,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { McpServerConfig } from '@recado/sdk';
import { messageOf } from '@recado/text';

/** Long enough for `npx` to fetch a server. */
const CONNECT_MS = 60_000;
const STDERR_CHARS = 1_000;

/**
 * Opens with `initialize`, and negotiates the 2026 protocol revision only if that is refused. In the other order, the
 * SDK starts every server program twice, and waits for a timeout on an older one that ignores the negotiation.
 * `onClient` gets each client before it connects, so that it can be closed meanwhile.
 */
export async function connect(config: McpServerConfig, onClient: (client: Client) => void): Promise<Client> {
  async function open(mode: 'legacy' | 'auto'): Promise<Client> {
    const client = new Client({ name: 'recado', version: '1' }, { versionNegotiation: { mode } });
    onClient(client);
    await attach(client, config);
    return client;
  }
  return open('legacy').catch((error: unknown) => {
    if (isRefusal(error) || isRefusal((error as Error).cause)) return open('auto');
    throw error;
  });
}

const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError || (error instanceof SdkHttpError && [400, 404].includes(error.status));

async function attach(client: Client, config: McpServerConfig): Promise<void> {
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
    throw new Error(`${messageOf(error)} ${printed}`.trim(), { cause: error });
  });
}

import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Serves JSON requests on loopback for as long as the parent process lives, and tells the parent the port. */
export function listen<Body>(answer: (path: string, body: Body, response: ServerResponse) => unknown): void {
  const server = createServer(async (request, response) => {
    try {
      await answer(request.url ?? '', JSON.parse(await readBody(request)), response);
    } catch (error) {
      response.writeHead(400).end(JSON.stringify({ error: { code: 400, message: String(error) } }));
    }
  });
  server.keepAliveTimeout = 600_000;
  server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));
  process.on('disconnect', () => process.exit());
}

function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) =>
    request
      .on('data', (chunk) => chunks.push(chunk))
      .on('end', () => resolve(Buffer.concat(chunks).toString()))
      .on('error', reject),
  );
}

export function sendJson(response: ServerResponse, body: unknown): void {
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
}

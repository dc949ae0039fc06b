// The dashboard's HTML, script and styles. They hold no data, so they are also served before signing in.
import { readFile } from 'node:fs/promises';
import type { FastifyInstance, FastifyReply } from 'fastify';

export const PAGE_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; " +
  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const documentUnder = (basePath: string): string => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
    <title>Recado</title>
    <link rel="icon" href="${basePath}/logo.svg">
    <link rel="stylesheet" href="${basePath}/dashboard.css">
    <script type="module" src="${basePath}/dashboard.js"></script>
  </head>
  <body><noscript>The dashboard needs JavaScript.</noscript></body>
</html>`;

const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" width="32" height="32" viewBox="0 0 32 32">
  <path fill="#5b54e6" d="M8 2h16a6 6 0 0 1 6 6v11a6 6 0 0 1-6 6H14l-7 6v-6a6 6 0 0 1-5-6V8a6 6 0 0 1 6-6z"/>
  <path stroke="#fff" stroke-width="2.5" stroke-linecap="round" d="M9 10.5h14M9 16.5h8"/>
</svg>`;

/** The build puts these beside the server's own bundle. */
const BUILT = {
  'dashboard.js': 'text/javascript',
  'dashboard.css': 'text/css',
  'bull-board.js': 'text/javascript',
};

export const sendDocument = (reply: FastifyReply, basePath: string): FastifyReply =>
  reply.type('text/html; charset=utf-8').send(documentUnder(basePath));

export function assetRoutes(server: FastifyInstance): void {
  server.get('/logo.svg', async (_request, reply) => reply.type('image/svg+xml').send(LOGO));
  for (const [name, type] of Object.entries(BUILT)) {
    server.get(`/${name}`, async (_request, reply) =>
      reply.type(`${type}; charset=utf-8`).send(await readFile(new URL(name, import.meta.url))),
    );
  }
}

// Your backend's whole part: it serves the page, and says who the visitor is. No message passes through it.
import { hash, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createClient } from 'recado';

const { RECADO_URL: url = 'http://127.0.0.1:8080', RECADO_API_KEYS, WEB_PORT = 3000 } = process.env;
const recado = createClient({ url, key: RECADO_API_KEYS?.split(',')[0] });

const FILES = new Map([
  ['/', ['index.html', 'text/html']],
  ['/style.css', ['style.css', 'text/css']],
  ['/chat.js', ['chat.js', 'text/javascript']],
  ['/recado.js', ['recado.js', 'text/javascript']],
]);

/** Put your own sign-in here. This one knows a visitor by a cookie. */
function userOf(request, response) {
  const secret = /\bvisitor=([\w-]{36})/.exec(request.headers.cookie)?.[1] ?? randomUUID();
  response.setHeader('set-cookie', `visitor=${secret}; HttpOnly; SameSite=Strict; Max-Age=31536000`);
  return `visitor-${hash('sha256', secret).slice(0, 24)}`;
}

async function answer(request, response) {
  if (request.method === 'POST' && request.url === '/token') {
    const visitor = { app: 'bakery', user: userOf(request, response) };
    const { token } = await recado.createToken(visitor, { claims: { branch: 'Old Town' } });
    return response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ url, token, ...visitor }));
  }
  const [name, type] = FILES.get(request.url.split('?')[0]) ?? [];
  if (!name) return response.writeHead(404).end();
  const file = await readFile(new URL(`public/${name}`, import.meta.url));
  return response.setHeader('content-type', `${type}; charset=utf-8`).end(file);
}

createServer((request, response) =>
  answer(request, response).catch((error) => {
    console.error(error.message);
    response.writeHead(502).end();
  }),
).listen(WEB_PORT, 'localhost', () => console.log(`The chat is at http://localhost:${WEB_PORT}`));

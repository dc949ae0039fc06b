// The page on which `recado dev` shows the widget. It grants no new access: it chats as a visitor where the app takes them, and
// otherwise mints a token, as any program on this machine may while the API has no keys.
import { hash } from 'node:crypto';
import { Refusal } from '@recado/contracts';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Plan } from '../compose/setup.ts';
import { everyApiKey } from '../config/keys.ts';
import { Html, html } from '../html.ts';

export const WIDGET_PAGE = '/widget.html';

/** Who chats in `recado dev`, on the terminal and on this page. */
export const DEV_USER = 'you';

const MAX_APPS_LISTED = 12;

const SCRIPT = `
async function mintToken() {
  const app = encodeURIComponent(document.querySelector('script[data-app]').dataset.app);
  const response = await fetch('/v1/apps/' + app + '/users/${DEV_USER}/tokens', { method: 'POST' });
  const { token, detail } = await response.json();
  if (!response.ok) throw new Error(detail);
  return token;
}`;

const STYLE = `
:root { color-scheme: light dark; }
body { margin: 0; background: light-dark(#fafafc, #121318); color: light-dark(#191a1f, #ececf1); font: 16px/1.55 system-ui, sans-serif; }
main { max-width: 620px; margin: 0 max(0px, min(50vw - 334px, 100vw - 1100px)); padding: 12vh 24px 96px; }
h1 { margin: 0 0 8px; font-size: 40px; line-height: 1.15; letter-spacing: -0.02em; overflow-wrap: anywhere; }
h2 { margin: 48px 0 0; font-size: 18px; }
p { margin: 12px 0; color: light-dark(#555966, #a9adba); }
a { color: light-dark(#4b44d6, #aaa5ff); }
nav { display: flex; flex-wrap: wrap; gap: 4px 20px; margin-top: 12px; }
code { font: 14px/1.55 ui-monospace, monospace; }
pre { margin: 0; padding: 14px 16px; border-radius: 10px; background: light-dark(#eeeff4, #1f2129); white-space: pre-wrap; overflow-wrap: anywhere; }`;

const allowing = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;

const POLICY = [
  "default-src 'none'",
  `script-src 'self' ${allowing(SCRIPT)}`,
  `style-src ${allowing(STYLE)}`,
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const Query = z.object({ app: z.string().optional() });

export function serveWidgetPage(api: FastifyInstance, { apps, config, settings }: Plan): void {
  api.get(WIDGET_PAGE, { schema: { hide: true, querystring: Query } }, async ({ query }, reply) => {
    const hasKeys = everyApiKey(config, settings).length > 0 || apps.hasKeys;
    const takesVisitors = (name: string): boolean => Boolean(apps.get(name)?.browser?.visitors);
    // The page needs no key, so where the API has keys it names only apps that are open to everyone.
    const usable = apps.names().filter((name) => !hasKeys || takesVisitors(name));
    const { app = usable[0] } = query as z.infer<typeof Query>;
    if (app !== undefined && !hasKeys && !apps.has(app))
      throw new Refusal('unknown-app', `There is no app named "${app}".`);

    const content =
      app !== undefined && usable.includes(app)
        ? withChat(app, takesVisitors(app), usable)
        : withoutChat(hasKeys);
    return reply
      .headers({ 'content-security-policy': POLICY, 'cache-control': 'no-store' })
      .type('text/html; charset=utf-8')
      .send(page(content).source);
  });
}

const page = (content: Html): Html => html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Recado's widget</title>
<style>${new Html(STYLE)}</style>
${content}
</html>`;

function withChat(app: string, takesVisitors: boolean, usable: string[]): Html {
  const links = usable
    .filter((name) => name !== app)
    .slice(0, MAX_APPS_LISTED)
    .map((name) => html`<a href="?app=${encodeURIComponent(name)}">${name}</a>`);
  const who = takesVisitors ? 'a visitor' : `the user “${DEV_USER}”`;
  return html`<main>
  <h1>${app}</h1>
  <p>Open the chat in the corner to talk to this app, as ${who}. Only <code>recado dev</code> serves this page.</p>
  <h2>Put it on your site</h2>
  <p>In the app's config, name your site, and let anyone chat there:</p>
  <pre><code>browser: { origins: ['https://example.com'], visitors: true },</code></pre>
  <p>Add this to your pages, with the address of your Recado:</p>
  <pre><code>&lt;script src="https://recado.example.com/widget.js"
  data-app="${app}" async&gt;&lt;/script&gt;</code></pre>
  ${links.length > 0 ? html`<h2>Other apps</h2><nav>${links}</nav>` : ''}
</main>
${takesVisitors ? '' : html`<script>${new Html(SCRIPT)}</script>`}
<script src="/widget.js" data-app="${app}"${takesVisitors ? '' : html` data-token="mintToken"`} async></script>`;
}

const withoutChat = (hasKeys: boolean): Html => html`<main>
  <h1>No chat yet</h1>
  ${
    hasKeys
      ? html`<p>The API has keys, so this page can chat only as a visitor. Add this to the app's config, and reload:</p>
  <pre><code>browser: { visitors: true },</code></pre>
  <p>Anyone who can reach this Recado can then chat with that app.</p>`
      : html`<p>There is no app. Make one in the dashboard, and reload.</p>`
  }
</main>`;

// Serves the widget, whose source is in ../../widget, and what it must know of an app. Neither needs a key.
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import {
  MAX_FILE_MIB,
  MAX_FILES_PER_REPLY,
  Refusal,
  type WidgetSettings,
  widgetWords,
} from '@recado/contracts';
import { MAX_VISITOR_CHARS } from '../visitors/index.ts';
import { type ApiContext, AppParams, type Router, requireApp } from './context.ts';

/** A browser may run its copy for a week while it asks for a newer one, so a page has its chat while Recado is down. */
const CACHING = 'public, max-age=300, stale-while-revalidate=604800';

interface Script {
  plain: Buffer;
  gzipped: Buffer;
  etag: string;
}

/** The build puts it beside the server's own bundle. */
async function readScript(): Promise<Script> {
  const plain = await readFile(new URL('widget.js', import.meta.url));
  return { plain, gzipped: gzipSync(plain, { level: 9 }), etag: `"${hash('sha256', plain).slice(0, 16)}"` };
}

export function widgetRoutes(router: Router, api: ApiContext): void {
  let script: Script | undefined;

  router.get(
    '/widget.js',
    { schema: { summary: 'The chat widget, for a script tag', security: [], produces: ['text/javascript'] } },
    async ({ headers }, reply) => {
      script ??= await readScript();
      reply.headers({
        'cache-control': CACHING,
        etag: `W/${script.etag}`,
        vary: 'accept-encoding',
        'access-control-allow-origin': '*',
        'cross-origin-resource-policy': 'cross-origin',
        'x-content-type-options': 'nosniff',
      });
      if (headers['if-none-match']?.includes(script.etag)) return reply.code(304).send();
      reply.type('text/javascript; charset=utf-8');
      if (!/\bgzip\b/.test(headers['accept-encoding'] ?? '')) return script.plain;
      return reply.header('content-encoding', 'gzip').send(script.gzipped);
    },
  );

  router.get(
    '/widget.json',
    { schema: { summary: "The widget's words and limits for an app", security: [], querystring: AppParams } },
    async ({ query: { app }, headers: { origin } }, reply): Promise<WidgetSettings> => {
      // Any page may read a refusal here. Elsewhere the browser would hide the cause from the site's developer.
      reply.headers({ 'access-control-allow-origin': '*', 'cache-control': 'no-store' });
      requireApp(api, app);
      const outline = api.apps.get(app);
      if (!outline) throw new Refusal('unavailable', `The app "${app}" cannot run.`);
      if (origin && !outline.browser?.origins?.includes(origin))
        throw new Refusal('foreign-origin', `Add "${origin}" to browser.origins of the app "${app}".`);
      return {
        language: outline.language ?? 'en',
        words: widgetWords(outline),
        hasVisitors: Boolean(outline.browser?.visitors),
        maxFiles: MAX_FILES_PER_REPLY,
        maxMib: MAX_FILE_MIB,
        maxVisitorChars: MAX_VISITOR_CHARS,
      };
    },
  );
}

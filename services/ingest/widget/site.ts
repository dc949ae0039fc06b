// What the script tag says, and what Recado says of its app.
import type { WidgetSettings } from '@recado/contracts';
import { request, withRetries } from './connection/http.ts';

export interface Site {
  /** Recado's address, with no slash at its end. */
  url: string;
  app: string;
  /** What the names of this chat's storage, locks and channels begin with. */
  name: string;
  title?: string;
  color?: string;
  /** The name of the page's function that gives a token. */
  tokenFunction?: string;
}

export function readSite({ src, dataset: { app, title, color, token } }: HTMLScriptElement): Site {
  if (!app) throw new Error('The script tag needs data-app, with the name of an app.');
  const url = new URL('.', src).href.slice(0, -1);
  return { url, app, name: `recado ${url} ${app}`, title, color, tokenFunction: token };
}

/** Tries until Recado answers. Throws if the app or this page is not set up for the widget. */
export async function fetchSettings({ url, app, tokenFunction }: Site): Promise<WidgetSettings> {
  const ask = async () => (await request(`${url}/widget.json?app=${encodeURIComponent(app)}`)).json();
  const settings: WidgetSettings = await withRetries(ask);
  if (!settings.hasVisitors && !tokenFunction)
    throw new Error(
      `Set browser.visitors of the app "${app}", or name a function that gives a token in data-token.`,
    );
  return settings;
}

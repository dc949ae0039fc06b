// The widget. `state` decides, `storage` shares that among tabs, `connection` talks to Recado, and `views` draw.
import type { WidgetSettings } from '@recado/contracts';
import { render } from 'preact';
import { Account } from './account.ts';
import { textColorOn, toRgb } from './color.ts';
import { report } from './connection/http.ts';
import { fetchSettings, readSite, type Site } from './site.ts';
import { readStored, writeStored } from './storage/web-storage.ts';
import { Settings } from './views/hooks.ts';
import { Widget } from './views/widget.tsx';

/** The build fills this in from `styles`. */
declare const STYLES: string;

const TAG = 'recado-chat';

async function start(script: HTMLScriptElement): Promise<void> {
  const site = readSite(script);
  if (document.readyState === 'loading')
    await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve));
  if (document.querySelector(TAG)) throw new Error('A page can have only one chat.');
  const container = mount(site);

  // The settings are stored once the chat has been opened in this browser. It then shows while Recado is down, too.
  let settings = readStored<WidgetSettings>('localStorage', site.name);
  let wasOpened = false;
  const account = new Account(site, () => settings?.hasVisitors ?? false);
  function onOpen(): void {
    wasOpened = true;
    writeStored('localStorage', site.name, settings);
    account.refresh();
  }
  const draw = (known: WidgetSettings): void =>
    render(
      <Settings.Provider value={known}>
        <Widget site={site} account={account} onOpen={onOpen} />
      </Settings.Provider>,
      container,
    );

  if (settings) {
    draw(settings);
    onOpen();
  }
  settings = await fetchSettings(site).catch((error: unknown) => {
    render(null, container);
    if (wasOpened) writeStored('localStorage', site.name, null);
    throw error;
  });
  draw(settings);
  if (wasOpened) writeStored('localStorage', site.name, settings);
  // A tab keeps its chat open even if the stored settings are gone, as they are after a fault in the setup.
  else if (readStored('sessionStorage', site.name) === true) onOpen();
}

function mount({ color }: Site): HTMLElement {
  const host = document.body.appendChild(document.createElement(TAG));
  const shadow = host.attachShadow({ mode: 'open' });
  // A constructed sheet needs no `style-src`.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  shadow.adoptedStyleSheets = [sheet];
  // The page's own shortcuts cannot tell that a field in a shadow root has the focus.
  for (const type of ['keydown', 'keyup', 'keypress'])
    shadow.addEventListener(type, (event) => event.stopPropagation());

  const container = shadow.appendChild(document.createElement('div'));
  container.className = 'widget';
  // A popover is drawn above the page, so no transform or `z-index` there can move or cover it.
  container.popover = 'manual';
  container.showPopover?.();
  if (color && CSS.supports('color', color)) {
    const rgb = toRgb(color);
    container.style.setProperty('--accent', `rgb(${rgb})`);
    container.style.setProperty('--on-accent', textColorOn(rgb));
  } else if (color) report(`data-color must be a CSS colour, and "${color}" is none.`);
  return container;
}

start(document.currentScript as HTMLScriptElement).catch(report);

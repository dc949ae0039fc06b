// Apps that are made from templates. It is the same in every mode.
import { fileURLToPath } from 'node:url';
import { Api, unique, WebhookStandIn } from '@recado/testing';
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { useRecado } from '../behaviour/recado.ts';
import { access } from './access.ts';
import { deletion } from './deletion.ts';
import { deploys } from './deploys.ts';
import { trying } from './trying.ts';
import { versions } from './versions.ts';

const CONFIG = fileURLToPath(new URL('../fixtures/templates.config.mjs', import.meta.url));

export const FIRST_KEY = 'the-first-secret-key';

/** A Recado with the template `desk`, and ways to change its apps. */
export function useTemplates(mode, options = {}) {
  const settings = {
    RECADO_API_KEYS: 'first-key',
    RECADO_ADMIN_KEY: 'admin-key',
    RECADO_SECRET_KEY: FIRST_KEY,
  };
  let webhook: WebhookStandIn;
  beforeAll(async () => {
    webhook = await WebhookStandIn.start();
    Object.assign(settings, webhook.settings);
  });
  afterAll(() => webhook.close());

  const recado = useRecado(mode, { config: CONFIG, scriptsBySession: true, ...options, settings });
  const as = (key) => (method, path, body) => new Api(recado.api.url, key).request(method, path, body);
  const admin = (method, path, body) => as('admin-key')(method, `/v1/admin/${path}`, body);
  const tryPut = (app, settings, more) =>
    admin('PUT', `apps/${app}`, {
      template: 'desk',
      settings: { instruction: 'You help.', ...settings },
      ...more,
    });
  async function put(...change) {
    const { status, body, text } = await tryPut(...change);
    expect(status, text).toBe(200);
    return body.version;
  }
  async function newApp(settings) {
    const app = unique('app');
    await put(app, settings);
    return app;
  }
  return Object.assign(recado, { as, admin, tryPut, put, newApp, webhook: () => webhook });
}

export function apps(mode, options) {
  const recado = useTemplates(mode, options);
  describe('versions', () => versions(recado));
  describe('secrets, keys and roles', () => access(recado));
  describe('deletion', () => deletion(recado));
  describe('trying settings', () => trying(recado));
  describe('deploys', () => deploys(recado));
}
